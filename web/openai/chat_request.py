"""The body of `/v1/chat/completions`. A field that the engine cannot obey is refused."""

import base64
import io
import re
from typing import Annotated, Literal

from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from ...vlm_engine import Message, Picture, Request, RequestError, Sampling, TileGrid

IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP")
MAX_REQUEST_PIXELS = 100_000_000

_DATA_URL = re.compile(r"data:[^,]*;base64,")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class TextPart(_Strict):
    type: Literal["text"]
    text: str


class ImageUrl(_Strict):
    url: str
    detail: Literal["auto", "high"] = "auto"
    grid: tuple[int, int] | None = None  # Pagelift's extension: rows and columns of tiles


class ImagePart(_Strict):
    type: Literal["image_url"]
    image_url: ImageUrl


class ChatMessage(BaseModel):
    """Not strict, as clients send an earlier reply back with all its empty fields."""

    role: Literal["system", "user", "assistant"]
    content: str | list[Annotated[TextPart | ImagePart, Field(discriminator="type")]]


class Prediction(_Strict):
    type: Literal["content"]
    content: str | list[TextPart]

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else "".join(part.text for part in self.content)


class StreamOptions(_Strict):
    include_usage: bool = False


class VllmArguments(_Strict):
    no_repeat_ngram_size: int = Field(default=0, ge=0)
    debug: Literal[False] = False


class ChatRequest(_Strict):
    model: str | None = None
    messages: list[ChatMessage] = Field(min_length=1)
    max_tokens: PositiveInt | None = None
    max_completion_tokens: PositiveInt | None = None
    temperature: float = Field(0, ge=0, le=2)  # greedy unless asked: these models transcribe
    top_p: float = Field(1, gt=0, le=1)
    top_k: int = Field(0, ge=-1)
    seed: int | None = None
    stop: str | list[str] = []
    presence_penalty: float = Field(0, ge=-2, le=2)
    frequency_penalty: float = Field(0, ge=-2, le=2)
    repetition_penalty: float = Field(1, gt=0)
    logprobs: bool = False
    top_logprobs: int = Field(0, ge=0, le=20)
    skip_special_tokens: bool = True
    vllm_xargs: VllmArguments = VllmArguments()
    prediction: Prediction | None = None
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()
    n: Literal[1] = 1
    priority: int = 0
    cut_loops: bool = True  # Pagelift's extension
    user: str | None = None

    def for_engine(self, adapter: str | None = None) -> Request:
        """Decodes the images, which takes a while. Raises `RequestError`."""
        sampling = Sampling(
            self.temperature,
            self.top_p,
            max(0, self.top_k),
            self.seed,
            self.presence_penalty,
            self.frequency_penalty,
            self.repetition_penalty,
            self.vllm_xargs.no_repeat_ngram_size,
        )
        messages = tuple(Message(message.role, _parts(message)) for message in self.messages)
        _decode([part.image for message in messages for part in message.parts if isinstance(part, Picture)])
        return Request(
            messages,
            max_tokens=self.max_completion_tokens or self.max_tokens,
            draft=self.prediction.text if self.prediction else "",
            sampling=sampling,
            stop=(self.stop,) if isinstance(self.stop, str) else tuple(self.stop),
            cut_loops=self.cut_loops,
            priority=self.priority,
            top_logprobs=self.top_logprobs,
            skip_special_tokens=self.skip_special_tokens,
            adapter=adapter,
        )


def _parts(message: ChatMessage) -> tuple[str | Picture, ...]:
    if isinstance(message.content, str):
        return (message.content,)
    return tuple(
        part.text if isinstance(part, TextPart) else _picture(part.image_url) for part in message.content
    )


def _picture(source: ImageUrl) -> Picture:
    if not (prefix := _DATA_URL.match(source.url)):
        raise RequestError("this server fetches nothing; send each image as a base64 data URL")
    try:
        image = Image.open(io.BytesIO(base64.b64decode(source.url[prefix.end() :])), formats=IMAGE_FORMATS)
    except (ValueError, OSError, Image.DecompressionBombError):
        raise RequestError(f"an image is too large, or is none of {', '.join(IMAGE_FORMATS)}") from None
    return Picture(image, TileGrid(*source.grid) if source.grid else None)


def _decode(images: list[Image.Image]) -> None:
    if sum(image.width * image.height for image in images) > MAX_REQUEST_PIXELS:
        raise RequestError(f"the images have over {MAX_REQUEST_PIXELS:,} pixels; scale them down")
    try:
        for image in images:
            image.load()
    except (ValueError, OSError, SyntaxError):
        raise RequestError("an image is damaged or cut short; send it again") from None
