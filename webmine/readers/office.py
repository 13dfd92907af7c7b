"""PDF and Word documents."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from webmine.readers.extras import library
from webmine.readers.streams import MAX_DOCUMENT, Input, Unreadable, cut_off
from webmine.readers.wrapping import unwrap, unwrap_if_wrapped
from webmine.records import Document

PDF_HYPHEN = re.compile(r"\b(\w+)[\x02\ufffe]\n?(\w+)")  # how PDFium marks a word broken at the end of a line
PDF_TAIL = 16_384  # bytes from the end within which a whole file has its end mark
MAX_DOCX_XML = 4 * MAX_DOCUMENT  # bytes once unzipped; most of them are markup
VISIBLE = "not(w:rPr/w:vanish[not(@w:val = '0' or @w:val = 'false')])"
OUTSIDE_FALLBACK = "not(ancestor::*[local-name() = 'Fallback' or local-name() = 'moveFrom'])"  # second copies of text


def read_pdf(file: Input) -> Iterator[Document]:
    pdfium = library("pdf", file.name)
    pages: list[list[str]] = []
    size = 0
    with file.seekable() as stream:
        stream.seek(max(0, stream.seek(0, io.SEEK_END) - PDF_TAIL))
        if file.head.startswith(b"%PDF") and b"%%EOF" not in stream.read():  # PDFium would read what is left.
            raise cut_off(file.name)
        try:
            with closing(pdfium.PdfDocument(stream)) as pdf:
                title = pdf.get_metadata_value("Title").strip()
                for page in pdf:
                    with closing(page):
                        text = page.get_textpage().get_text_range()
                    file.check_size(size := size + len(text))
                    pages.append([line.strip() for line in text.splitlines() if line.strip()])
        except pdfium.PdfiumError as error:
            raise Unreadable(f"{file.name} is cut off, corrupt, locked by a password or not a PDF: {error}") from error
    text = "\n".join(_without_margins(pages))
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))
    text = PDF_HYPHEN.sub(lambda word: ("-" * ("-".join(word.groups()).lower() in compounds)).join(word.groups()), text)
    yield Document(unwrap(text), title or file.title, file.url)


def _without_margins(pages: list[list[str]]) -> Iterator[str]:
    """The lines of all pages but their numbers and running heads, which would land inside sentences."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(edge for lines in pages for edge in {shape(line) for line in lines[:2] + lines[-2:]})
    often = max(2, min(5, len(pages) // 2))
    for lines in pages:
        for number, line in enumerate(lines):
            if 2 <= number < len(lines) - 2 or not (line.isdecimal() or edges[shape(line)] >= often):
                yield line


def read_docx(file: Input) -> Iterator[Document]:
    docx = library("docx", file.name)
    with file.seekable() as stream:
        try:
            parts = zipfile.ZipFile(stream).infolist()
            if sum(part.file_size for part in parts if part.filename.endswith(".xml")) > MAX_DOCX_XML:
                raise Unreadable(f"{file.name} holds over {MAX_DOCX_XML:,} bytes of XML, the limit. Split it.")
            document = docx.Document(stream)
        except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
            raise Unreadable(f"{file.name} is cut off, corrupt, locked by a password or not DOCX: {error}") from error
    # Paragraphs wherever they are, in tables and text boxes too, with tracked changes accepted.
    paragraphs = (
        "".join(run.text for run in paragraph.xpath(f"(w:r | */w:r | */*/w:r)[{OUTSIDE_FALLBACK}][{VISIBLE}]"))
        for paragraph in document.element.body.xpath(".//w:p")
    )
    text = "\n".join(unwrap_if_wrapped(paragraph) for paragraph in paragraphs if paragraph.strip())
    file.check_size(len(text))
    yield Document(text, document.core_properties.title or file.title, file.url)
