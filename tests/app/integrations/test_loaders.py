import json
import shutil

import fsspec
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import MockEmbedding, SimpleDirectoryReader, VectorStoreIndex
from llama_index.core.schema import MetadataMode
from llama_index.core.vector_stores.utils import node_to_metadata_dict

from pagelift.app.integrations.langchain import PageliftLoader
from pagelift.app.integrations.llama_index import PageliftReader
from pagelift.pipeline import InputError
from tests.mixed_folder import TARIFF, write_mixed_folder

NAMES = {"book.xlsx", "minutes.docx", "plan.pptx", "tariff.pdf"}


@pytest.fixture
def inbox(tmp_path):
    return write_mixed_folder(tmp_path / "inbox")


def test_langchain_stores_a_folder_s_chunks_with_flat_metadata(inbox, text_parser):
    (inbox / "notes.log").write_text("no document")
    (inbox / "~$minutes.docx").write_text("a lock")
    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
    documents = PageliftLoader(inbox, parser=text_parser).load()
    store.add_documents(documents)
    assert {document.metadata["file_name"] for document in documents} == NAMES
    assert {type(value) for each in documents for value in each.metadata.values()} == {str, int, bool}
    (found,) = store.similarity_search(f"Harbour tariff\nPilotage\n\n{TARIFF['Pilotage']}", k=1)
    wanted = {"source": str(inbox / "tariff.pdf"), "page": 2, "headings": "Pilotage", "needs_review": False}
    assert wanted.items() <= found.metadata.items()
    assert json.loads(found.metadata["locations"])[0]["bbox"][0] == 72


def test_a_file_is_parsed_only_when_its_turn_comes(inbox, text_parser):
    paths = [inbox / "minutes.docx", inbox / "missing.pdf", inbox / "book.xlsx"]
    documents = PageliftLoader(paths, parser=text_parser).lazy_load()
    assert "lighthouse" in next(documents).page_content
    with pytest.raises(InputError, match=r"missing\.pdf"):
        next(documents)
    assert len(PageliftLoader(paths, parser=text_parser, skip_errors=True).load()) == 2


def test_copies_of_a_file_have_ids_of_their_own(inbox, text_parser):
    paths = [inbox / "plan.pptx", shutil.copy(inbox / "plan.pptx", inbox / "copy.pptx")]
    first, second = PageliftLoader(paths, parser=text_parser, split="none", page_markers=True).load()
    assert first.id != second.id and "<!-- page 2 -->" in first.page_content


def test_llama_index_indexes_chunks_without_embedding_their_metadata(inbox, text_parser):
    documents = PageliftReader(parser=text_parser, tables="compact").load_data(inbox)
    index = VectorStoreIndex(documents, embed_model=MockEmbedding(embed_dim=8), transformations=[lambda x: x])
    found = index.as_retriever(similarity_top_k=len(documents)).retrieve("ships")
    assert {each.metadata["file_name"] for each in found} == NAMES
    assert documents[0].get_content(MetadataMode.EMBED) == "Ports\n\n|Port|Ships|\n|-|-|\n|Oslo|4|"
    assert node_to_metadata_dict(documents[0], flat_metadata=True)["page"] == 1


@pytest.mark.parametrize("is_remote", [False, True])
def test_the_reader_serves_a_directory_reader(inbox, text_parser, is_remote):
    fs = None
    if is_remote:
        fs = fsspec.filesystem("memory")
        fs.pipe_file(str(inbox / "plan.pptx"), (inbox / "plan.pptx").read_bytes())
        (inbox / "plan.pptx").unlink()
    extractors = {".pptx": PageliftReader(parser=text_parser)}
    reader = SimpleDirectoryReader(input_files=[inbox / "plan.pptx"], file_extractor=extractors, fs=fs)
    assert [(each.metadata["page"], each.metadata["file_size"] > 0) for each in reader.load_data()] == [
        (1, True),
        (2, True),
    ]
