from pagelift.app.bulk.jobs import Job, ResultNames, find_jobs


def found(folder, names, *more):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    jobs = find_jobs([str(folder), *more], str(folder / "out"))
    return [(job.file_name, job.result) if isinstance(job, Job) else job.status for job in jobs]


def test_folders_are_mirrored_and_no_two_files_share_a_result(tmp_path):
    names = ["a.pdf", "A.PNG", "deep/a.pdf", "manifest.jsonl.pdf", "notes.txt", ".hidden.pdf"]
    assert found(tmp_path, names, "...pdf") == [
        ("A.PNG", "A"),
        ("a.pdf", "a-2"),
        ("manifest.jsonl.pdf", "manifest.jsonl-2"),
        "ignored",
        ("a.pdf", "deep/a"),
        ("...pdf", "document"),
    ]


def test_results_are_no_input(tmp_path):
    names = ["a.pdf", "old/old.md", "old/old.json", "old/images/page-1-1.png", "out/b/images/page-1-1.png"]
    assert found(tmp_path, names) == [("a.pdf", "a")]


def test_links_are_followed_once_and_a_loop_ends(tmp_path):
    (top := tmp_path / "top").mkdir()
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/b.pdf").touch()
    for name, target in [
        ("again", "real"),
        ("loop", "."),
        ("linked", "../elsewhere"),
        ("self.pdf", "self.pdf"),
    ]:
        (top / name).symlink_to(target)
    assert found(top, ["real/a.pdf"]) == [("self.pdf", "self"), ("a.pdf", "real/a"), ("b.pdf", "linked/b")]


def test_a_folder_with_nothing_to_convert_is_a_failure(tmp_path):
    assert found(tmp_path, ["notes.txt"]) == ["failed", "ignored"]


def test_a_long_name_is_cut_between_characters_and_equal_ones_are_counted():
    names = ResultNames()
    assert [names.reserve("档" * 83 + f"{n}.pdf") for n in range(3)] == [
        "档" * 66 + end for end in ("", "-2", "-3")
    ]
