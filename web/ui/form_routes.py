"""What the form sends: a file, the example, or a password. These routes are no part of the public API."""

from pathlib import Path
from typing import Annotated

import fastapi
from fastapi import Form, UploadFile

from ...pipeline.options import Mode
from .user_jobs import UserJobs
from .visitors import Visitor

EXAMPLE = Path(__file__).with_name("static") / "sample.pdf"

Text = Annotated[str, Form()]


def form_routes(user_jobs: UserJobs) -> fastapi.APIRouter:
    routes = fastapi.APIRouter(prefix="/ui/jobs", include_in_schema=False)

    @routes.post("")
    def submit(
        visitor: Visitor,
        file: UploadFile,
        mode: Annotated[Mode, Form()],
        pages: Text = "",
        password: Text = "",
    ) -> str:
        return user_jobs.submit(visitor, file.filename, file.file, mode, pages, password)

    @routes.post("/example")
    def example(visitor: Visitor, mode: Annotated[Mode, Form()]) -> str:
        with EXAMPLE.open("rb") as file:
            return user_jobs.submit(visitor, EXAMPLE.name, file, mode)

    @routes.put("/{job_id}/password", status_code=204)
    def unlock(visitor: Visitor, job_id: str, password: Text) -> None:
        user_jobs.unlock(visitor, job_id, password)

    return routes
