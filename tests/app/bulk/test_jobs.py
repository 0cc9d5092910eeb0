import shutil
from pathlib import Path

import fsspec
import pytest

from pagelift.app.bulk.claims import Claims
from pagelift.app.bulk.jobs import Job, find_jobs
from pagelift.app.bulk.options import RunOptions
from pagelift.app.bulk.places import is_url
from pagelift.app.bulk.plan import plan_run

RELEASED = Path(__file__).parents[2] / "released/format-1/document"


def touch(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def found(folder, names, *more):
    """Each job's file and result, and then the status of each other entry."""
    touch(folder, names)
    output = str(folder / "out")
    plan = plan_run([str(folder), *more], RunOptions(output), Claims(output, is_dry_run=True))
    return [*((job.file_name, job.result) for job in plan.jobs), *(entry.status for entry in plan.untried)]


def test_pdfs_and_images_keep_their_names_whatever_shares_their_stems(tmp_path):
    assert found(tmp_path, ["a-2.pdf", "a.doc", "a.docx", "a.heic", "a.pdf", "~$a.docx"]) == [
        ("a-2.pdf", "a-2"),
        ("a.doc", "a-5"),
        ("a.docx", "a-3"),
        ("a.heic", "a-4"),
        ("a.pdf", "a"),
        "ignored",
    ]


def test_only_chooses_among_a_folders_files_and_not_among_those_that_are_named(tmp_path):
    touch(tmp_path, ["in/a.pdf", "in/b.png", "in/c.docx", "in/d.heic", "e.docx"])
    inputs = [str(tmp_path / "in"), str(tmp_path / "e.docx")]
    jobs = [each for each in find_jobs(inputs, "out", ["pdf", "image"]) if isinstance(each, Job)]
    assert [(job.result, job.is_optional) for job in jobs] == [("a", False), ("b", False), ("e", False)]


def test_folders_are_mirrored_and_no_two_files_share_a_result(tmp_path):
    names = ["a.pdf", "A.PNG", "deep/a.pdf", "manifest.jsonl.pdf", "notes.txt"]
    assert found(tmp_path, names, "...pdf") == [
        ("A.PNG", "A"),
        ("a.pdf", "a-2"),
        ("manifest.jsonl.pdf", "manifest.jsonl-2"),
        ("a.pdf", "deep/a"),
        ("...pdf", "document"),
        "ignored",
    ]


@pytest.mark.parametrize("is_store", [False, True])
def test_only_our_own_files_are_left_unlisted(tmp_path, is_store):
    expected = {
        "case/case.md": "unsupported_format",
        "case/case.json": "unsupported_format",
        "case/images/page-1-1.png": "job",
        "document/images/page-9-9.png": "job",
        "document/mine.pdf": "job",
        ".hidden.pdf": "left_out",
        "out/mine.pdf": "left_out",
    }
    touch(tmp_path, [*expected, "out/manifest.jsonl"])
    (tmp_path / "case/case.json").write_text('{"schema_version": 1, "client": "Ng"}')
    for folder in ("document", "out/document"):
        shutil.copytree(RELEASED, tmp_path / folder, dirs_exist_ok=True)
    top = str(tmp_path)
    if is_store:
        top = f"memory://{tmp_path.name}"
        fsspec.filesystem("memory").put(f"{tmp_path}/", top, recursive=True)
    listed = {}
    for each in find_jobs([top], f"{top}/out"):
        place, kind = (each.place, "job") if isinstance(each, Job) else (each.input, each.error_code)
        listed[place.removeprefix(f"{top}/")] = kind
    assert listed == expected


def test_a_url_has_a_protocol_and_two_slashes():
    assert all(map(is_url, ["s3://bucket/a.pdf", "simplecache::s3://bucket/a.pdf", "HTTPS://host/a"]))
    assert not any(map(is_url, ["std::vector.pdf", "a::b::c.pdf", "notes: a.pdf"]))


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
    assert found(top, ["real/a.pdf"]) == [
        ("self.pdf", "self"),
        ("a.pdf", "real/a"),
        ("b.pdf", "linked/b"),
        "ignored",
        "ignored",
    ]


def test_a_folder_with_nothing_to_convert_is_a_failure(tmp_path):
    assert found(tmp_path, ["notes.txt"]) == ["failed", "ignored"]


def test_a_long_name_is_cut_between_characters_and_equal_ones_are_counted(tmp_path):
    jobs = found(tmp_path, ["档" * 83 + f"{n}.pdf" for n in range(3)])
    assert [result for _, result in jobs] == ["档" * 66 + end for end in ("", "-2", "-3")]
