"""What is learnt of an upload before its job is accepted."""

import pymupdf
import pytest

from pagelift.web.jobs.admission import admit
from pagelift.web.jobs.job import Job, JobLimits
from tests.fixtures import prose_pdf
from tests.pipeline.readers.test_mail import mail


@pytest.mark.parametrize("is_locked", [False, True])
def test_a_job_needs_its_password_if_an_attachment_does(inspector, tmp_path, is_locked):
    lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": "sesame"} if is_locked else {}
    upload = tmp_path / "input"
    upload.write_bytes(bytes(mail(a_pdf=prose_pdf(1).tobytes(**lock))))
    job = Job(file_name="a.eml", mode="text")
    admit(job, upload, "sesame", inspector, JobLimits())
    assert (job.page_count, job.has_password) == (2, is_locked)
