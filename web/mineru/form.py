"""The form of MinerU's `/file_parse` and `/tasks`."""

from fastapi import UploadFile
from pydantic import BaseModel, Field, ValidationError

from ..errors import ApiError, ServiceCode
from .options import Options, Wanted


class FileRequest(BaseModel):
    """What was asked for one file of a task. It is stored as JSON in its job's `notes`."""

    stem: str
    options: Options
    wanted: Wanted
    as_zip: bool


class ParseForm(BaseModel):
    """Any other field is accepted and has no effect, such as `lang_list`, `output_dir` and `server_url`."""

    files: list[UploadFile] = Field(min_length=1)
    backend: str = "hybrid-engine"
    parse_method: str = "auto"
    effort: str = "medium"
    formula_enable: bool = True
    table_enable: bool = True
    return_md: bool = True
    return_middle_json: bool = False
    return_model_output: bool = False
    return_content_list: bool = False
    return_images: bool = False
    return_original_file: bool = False
    response_format_zip: bool = False
    client_side_output_generation: bool = False
    start_page_id: int = 0
    end_page_id: int = 99999

    def file_request(self, stem: str) -> FileRequest:
        is_raw = self.client_side_output_generation
        wanted = Wanted(
            markdown=self.return_md and not is_raw,
            content_list=self.return_content_list and not is_raw,
            middle=self.return_middle_json or is_raw,
            model=self.return_model_output or is_raw,
            images=self.return_images or is_raw,
            original=self.return_original_file and self.response_format_zip,
            layout=False,
        )
        return FileRequest(stem=stem, options=self._options(), wanted=wanted, as_zip=self.response_format_zip)

    def _options(self) -> Options:
        given = {
            "backend": self.backend,
            "method": self.parse_method,
            "effort": self.effort,
            "formulas": self.formula_enable,
            "tables": self.table_enable,
            "start": self.start_page_id,
            "end": self.end_page_id,
        }
        try:
            return Options.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            reason = fault["msg"].removeprefix("Value error, ")
            raise ApiError(400, ServiceCode.INVALID_FIELD, f"Invalid {fault['loc'][0]}: {reason}") from None
