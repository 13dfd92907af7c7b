"""Corpora in every format, as people save them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webmine import WebmineError
from webmine.readers import ReadOptions, ReadReport, read_documents, streams
from webmine.readers.compression import zstd
from webmine.readers.wrapping import unwrap, unwrap_if_wrapped
from webmine.records import Document

COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
RECORDS = [
    {"title": "Mills", "url": "https://example.org/m", "text": 'Grains, such as "rye", are ground.\nSo is café spelt.'},
    {"title": "Fords", "url": "https://example.org/f", "text": "Rivers; streams; brooks."},
]
DOCUMENTS = [Document(**record) for record in RECORDS]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
PARAGRAPH = (
    "Millers on the River Wend grind grains such as rye, barley and Dr. Hall's red spelt. The flour goes by barge to "
    "New Alder and Port Ellis, where bakers turn it into a dark loaf that keeps for weeks. Nothing is wasted."
)


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, report=None, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents([tmp_path / name], ReadOptions(**options), report))

    return write_and_read


def texts(documents):
    return [document.text for document in documents]


def table(delimiter=",", **dialect):
    out = io.StringIO()
    writer = csv.DictWriter(out, ["title", "url", "text"], delimiter=delimiter, **dialect)
    writer.writeheader()
    writer.writerows(RECORDS)
    return out.getvalue()


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_damage_to_a_later_stream_is_an_error_and_padding_is_not(read, suffix):
    whole = COMPRESSORS[suffix](JSONL.encode())
    assert read(f"a.jsonl.{suffix}", whole + bytes(8) + whole + bytes(4)) == DOCUMENTS * 2
    for damaged in b"junk" + whole[4:], whole[:12] + b"\xff" * 20 + whole[32:]:
        with pytest.raises(WebmineError, match=r"corrupt|cut off"):
            read(f"a.jsonl.{suffix}", whole + damaged + whole)


WRAPPED = textwrap.fill(PARAGRAPH, 54)
XHTML = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a.js"/></head><body>'


@pytest.mark.parametrize(
    "name, content",
    [
        ("Notes by Dr. Hall", PARAGRAPH),
        ("mail.txt", textwrap.indent(WRAPPED, "> > ")),
        ("page-end.txt", WRAPPED.replace("\n", "\n\n\f", 1)),
        ("terminal.txt", f"\x1b[1;32m{PARAGRAPH}\x1b[0m"),
        ("tickets.jsonl", json.dumps({"text": f"<p>{PARAGRAPH.replace('rye', '<b>rye</b>')}&nbsp;</p>"})),
        ("book.xhtml", f"{XHTML}<p>{PARAGRAPH}</p>"),
        ("empty-main.html", f"<main></main><div class=cookie-banner>Agree.</div><p>{PARAGRAPH}"),
        ("converted.html", f'<meta charset="utf-16"><p>{PARAGRAPH}'),
        ("mkdocs.md", f'!!! note "Mills"\n\n{textwrap.indent(WRAPPED, "    ")}\n'),
        ("site.mdx", f"import Tabs from './tabs'\n\n:::tip\n{PARAGRAPH}[^1] {{% include a.html %}}\n:::\n"),
    ],
)
def test_what_other_programs_leave_in_a_text_is_not_read_as_prose(read, name, content):
    assert texts(read(name, content)) == [PARAGRAPH]


def test_records_inside_a_wrapper_are_named_and_read(read):
    reply = json.dumps({"total": 2, "data": RECORDS})
    with pytest.raises(WebmineError, match=r"It has: total, data\.title, data\.url, data\.text"):
        read("a.json", reply)
    assert texts(read("a.json", reply, text_column="data.text")) == ["\n".join(texts(DOCUMENTS))]


def test_parquet_with_binary_text_and_a_missing_title(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.table({"text": ["Café.".encode()], "title": [float("nan")]}), tmp_path / "a.parquet")
    assert list(read_documents(tmp_path / "a.parquet")) == [Document("Café.", "a.parquet", "a.parquet")]


def test_hidden_text_in_word_is_left_out(tmp_path):
    document = pytest.importorskip("docx").Document()
    paragraph = document.add_paragraph()
    for text, hidden in ("Rye ", None), ("(check this) ", True), ("keeps.", False):
        paragraph.add_run(text).font.hidden = hidden
    document.save(tmp_path / "a.docx")
    assert texts(read_documents(tmp_path / "a.docx")) == ["Rye keeps."]


@pytest.mark.parametrize(
    "name, content, advice",
    [
        ("a.tar.gz", "", "need unpacking"),
        ("a.log", "Rye.", "--input-format"),
        ("a.txt", r"{\rtf1 Rye.}", "other kinds"),
    ],
)
def test_a_file_that_is_not_read_says_why(cli, tmp_path, name, content, advice):
    (tmp_path / name).write_bytes(gzip.compress(content.encode()))
    result = cli("index", tmp_path / name, "-o", tmp_path / "a.idx")
    assert (result.exit_code, advice in result.stderr) == (1, True)


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files_are_read_through_joined_streams(read, suffix):
    joined = b"".join(COMPRESSORS[suffix](line.encode()) for line in JSONL.splitlines(keepends=True))
    assert read(f"a.jsonl.{suffix}", joined) == DOCUMENTS
    assert read("misnamed.jsonl", joined) == DOCUMENTS


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_an_archive_cut_anywhere_is_an_error(read, suffix):
    whole = COMPRESSORS[suffix](JSONL.encode())
    for size in range(len(whole)):
        with pytest.raises(WebmineError, match=rf"a\.jsonl\.{suffix} is cut off"):
            read(f"a.jsonl.{suffix}", whole[:size])


def test_a_corrupt_archive_is_an_error(read):
    whole = gzip.compress(JSONL.encode())
    with pytest.raises(WebmineError, match="corrupt"):
        read("a.txt.gz", whole[:-8] + bytes(8))


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.jsonl", "\ufeff" + JSONL.replace("\n", "\r\n\r\n")),
        ("a.json", JSONL),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.jsonl", json.dumps(RECORDS)),
        ("no_extension", JSONL),
        ("A.CSV", "\ufeff" + table()),
        ("a.csv", "Our articles;;\n;;\n" + table(";") + ";;\n\n"),
        ("a.csv", "sep=|\n" + table("|", quoting=csv.QUOTE_ALL).replace("text", " Text ")),
        ("a.tsv", table("\t")),
    ],
)
def test_records_as_people_save_them(read, name, content):
    assert read(name, content) == DOCUMENTS


def test_quotes_in_an_unquoted_tsv_swallow_no_row(read):
    rows = ['"Open, and never closed', "Plain", 'Five inches is 5"', '"Rye" is a grain']
    assert texts(read("a.tsv", "id\ttext\n" + "".join(f"1\t{row}\n" for row in rows))) == rows


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.jsonl", JSONL + '{"text": "Cut', r"a\.jsonl, line 3: not valid JSON"),
        ("a.jsonl", JSONL + "[1]", "line 3: expected a JSON object"),
        ("a.jsonl", "[" * 100_000, "line 1"),
        ("a.jsonl", '{"body": "Rye."}', "--text-column. It has: body"),
        ("a.csv", "id,body\n1,Rye.", "--text-column. It has: id, body"),
        ("a.csv", 'id,text\n1,Rye.\n2,"Oats\n3,Barley', "line 3: a quoted cell is not closed"),
        ("a.csv", "id,text\n1,Rye, oats and barley", "line 2: 3 cells where 2 are expected"),
        ("wiki_00", '<doc id="1" title="A">\nA\nRye.\n', "line 1: this document is cut off"),
    ],
)
def test_faults_name_their_cause(read, name, content, message):
    with pytest.raises(WebmineError, match=message):
        read(name, content)


def test_columns_can_be_chosen_and_records_without_one_are_reported(read):
    report = ReadReport()
    lines = '{"id": 7, "page": {"body": "Rye."}, "metadata": {"url": "https://example.org/"}}\n{"id": 8}\n'
    assert read("a.jsonl", lines, report, text_column="page.body") == [Document("Rye.", "7", "https://example.org/")]
    assert report.skipped == {"records with no 'page.body'": 1}


def test_json_as_python_writes_it(read):
    line = json.dumps({"text": "Rye \ud83d\u2028oats", "score": float("nan")})
    assert texts(read("a.jsonl", line)) == ["Rye ?\u2028oats"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "name, content",
    [
        ("a.txt", "A café."),
        ("a.md", "A café."),
        ("a.html", "<p>A café."),
        ("a.csv", "text\nA café."),
        ("a.jsonl", None),
    ],
)
def test_other_encodings_need_the_option(read, encoding, name, content):
    data = (content or '{"text": "A café."}\n').encode(encoding)
    with pytest.raises(WebmineError, match=f"{name} is not utf-8 text.*--encoding"):
        read(name, data)
    assert texts(read(name, data, encoding=encoding)) == ["A café."]


def test_an_unknown_encoding_is_refused():
    with pytest.raises(WebmineError, match="'zip' is not an encoding"):
        ReadOptions(encoding="zip")


@given(st.integers(25, 100), st.sampled_from(["\n", "\r\n", " \n  "]))
def test_wrapping_at_any_width_is_undone(width, newline):
    wrapped = newline.join(textwrap.wrap(PARAGRAPH, width))
    assert unwrap(f"Mills\n\n{wrapped}\n\n{wrapped}\n").replace(".\n", ". ") == f"Mills\n{PARAGRAPH} {PARAGRAPH}"


@pytest.mark.parametrize(
    "text",
    [
        "Grains\nRye is a grain that grows in poor soil.",
        "rye is a grain .\noats are a grain too .\nso is barley .",
        "red shoes\nblue suede shoes\nrunning shoes for men\nboots",
        "You will need:\n- two cups of flour, sifted twice over\n- one egg.",
        "Grains\n======\nrye comes first.",
    ],
)
def test_lines_that_were_not_wrapped_stay_apart(text):
    assert unwrap(text) == text


def test_words_broken_at_a_line_end():
    text = "Barley is a well-\nknown grain, and bar-\nley bread is dark."
    assert unwrap(text) == "Barley is a well-known grain, and barley bread is dark."


def test_records_are_unwrapped_only_if_they_are_wrapped():
    assert unwrap_if_wrapped(textwrap.fill(PARAGRAPH, 60)) == PARAGRAPH
    assert unwrap_if_wrapped(text := f"You need\nflour\n{PARAGRAPH}\n{PARAGRAPH}") == text


def test_a_long_text_streams_in_parts_that_end_with_a_paragraph(read):
    documents = read("a.txt", f"{textwrap.fill(PARAGRAPH, 60)}\n\n" * 6000)
    assert len(documents) == 2
    assert "\n".join(texts(documents)).split("\n") == [PARAGRAPH] * 6000


def test_markdown_gives_its_prose(read):
    source = (
        "---\ntitle: 'Mills'\ndraft: true\n---\n# Grain\nGrains *such as*\n[rye](https://example.org/rye) & oats.\n\n"
        "```\nprint(code)\n```\n\n- One\n- Two\n\n| A | B |\n|---|---|\n| c | d |\n"
    )
    assert read("a.md", source) == [
        Document("Grain\nGrains such as rye & oats.\nOne\nTwo\nA\nB\nc\nd", "Mills", "a.md")
    ]


def test_html_gives_its_prose(read):
    page = """<html><head><title> Foxes </title><style>p {}</style></head><body class="sidebar">
    <header>Site <nav><ul class="menu"><li>Home</ul></nav></header><div id="sidebar">Links</div>
    <div class="page sidebar"><article><header><h1>On foxes</h1></header>
    <p>Red <b>fox</b>es eat
    voles &amp; mice.<script>track()</script></p><p hidden>Secret</p><div>One<p>Two</p>Three<br>Four</div>
    <pre><code>x</code></pre><pre>y = f(x)</pre><nav hidden role="navigation">Up</nav>
    <pre>They hunt at dusk, and they\nsleep by day.</pre></article></div>
    <footer>Copyright</footer>"""
    text = "On foxes\nRed foxes eat voles & mice.\nOne\nTwo\nThree\nFour\nThey hunt at dusk, and they sleep by day."
    assert read("a.html", page) == [Document(text, "Foxes", "a.html")]


def test_html_is_read_in_the_encoding_that_it_declares(read):
    assert texts(read("a.html", '<meta charset="ISO-8859-1"><p>The café’s'.encode("cp1252"))) == ["The café’s"]


def test_wikiextractor_in_both_forms(read):
    marked = (
        '<doc id="1" url="https://example.org/?a=1&copy=2" title="The &quot;Red&quot; Barn">\n'
        "The &quot;Red&quot; Barn\n\nHay & straw cost < 2 coins &amp;amp; up.\n</doc>\n"
        '<doc id="2" title="A "New" Weir">\nEels pass it.\n</doc>\n'
        '<doc id="3" title="Empty">\nEmpty\n</doc>\n'
    )
    first = Document("Hay & straw cost < 2 coins &amp; up.", 'The "Red" Barn', "https://example.org/?a=1&copy=2")
    assert read("wiki_00", marked) == [first, Document("Eels pass it.", 'A "New" Weir', "wiki_00")]
    row = {"id": "1", "revid": "9", **first._asdict(), "text": "Hay &amp; straw cost &lt; 2 coins &amp;amp; up."}
    assert read("wiki_01.bz2", bz2.compress(json.dumps(row).encode())) == [first]


def warc_record(kind, block, media="application/http; msgtype=response", url="https://example.org/a"):
    headers = f"WARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {media}\r\nContent-Length: {len(block)}"
    return f"WARC/1.0\r\n{headers}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(body, media="text/html", status="200 OK", more=""):
    return warc_record("response", f"HTTP/1.1 {status}\r\nContent-Type: {media}\r\n{more}\r\n".encode() + body)


def test_warc_and_wet(read):
    packed = gzip.compress(b"<p>Packed.")
    records = [
        warc_record("warcinfo", b"software: test", "application/warc-fields"),
        warc_record("request", b"GET /a HTTP/1.1\r\n\r\n"),
        response("<title>T</title><p>Καφές.".encode("iso8859-7"), "text/html; charset=iso-8859-7"),
        response(
            b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed),
            more="Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n",
        ),
        response(b"<p>Gone.", status="404 Not Found"),
        response(b"\x89PNG", "image/png"),
        response(b"<p>caf\xe9."),
        warc_record("conversion", "Café.\nWARC/1.0\n".encode(), "text/plain"),
    ]
    report = ReadReport()
    documents = read("a.warc.gz", b"".join(map(gzip.compress, records)), report)
    assert texts(documents) == ["Καφές.", "Packed.", "Café.\nWARC/1.0\n"]
    assert documents[0][1:] == ("T", "https://example.org/a")
    assert list(report.skipped.values()) == [1, 1, 1]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_warc_cut_within_a_record_is_an_error(read, pack, capsys):
    first, second = pack(response(b"<p>One.")), pack(warc_record("conversion", b"Two.\n\nThree.", "text/plain"))
    for size in range(2, len(second) - 2):
        with pytest.raises(WebmineError, match="cut off"):
            read("a.warc", first + second[:size])


def test_parquet(read):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.Table.from_pylist([*RECORDS, {"text": None}]), out := io.BytesIO())
    assert read("a.parquet", out.getvalue()) == read("a.parquet.gz", gzip.compress(out.getvalue())) == DOCUMENTS
    with pytest.raises(WebmineError, match="cut off"):
        read("a.parquet", out.getvalue()[:-20])
    with pytest.raises(WebmineError, match="It has: title, url, text"):
        read("a.parquet", out.getvalue(), text_column="body")


def pdf(*pages):
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    fonts = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    for lines in pages:
        content = "BT /F 10 Tf 14 TL 50 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        page = f"/Parent 2 0 R /MediaBox [0 0 600 800] /Resources {fonts} /Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page {page} >>", f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n"


def test_pdf_sentences_run_on_past_running_heads(read):
    pytest.importorskip("pypdfium2")
    lines = textwrap.wrap(PARAGRAPH, 45)
    whole = pdf(["Mill Report", *lines[:3], "Page 1"], ["Mill Report", *lines[3:], "Page 2"])
    assert texts(read("a.pdf", whole)) == [PARAGRAPH.replace("'", "’")]  # as the font draws it
    assert texts(read("a.pdf", pdf(["They grind rye and bar-", "ley at the mill."]))) == [
        "They grind rye and barley at the mill."
    ]
    with pytest.raises(WebmineError, match="cut off"):
        read("a.pdf", whole[:-150])
    assert read("scan.pdf", pdf([]), report := ReadReport()) == []
    assert report.skipped == {"PDFs with no text, such as scans": 1}


def test_docx(read):
    document = pytest.importorskip("docx").Document()
    document.core_properties.title = "Mills"
    document.add_paragraph("Red ").add_run("fox").bold = True
    document.paragraphs[0].add_run("es hunt.")
    document.add_table(1, 1).cell(0, 0).text = "In a cell."
    document.sections[0].footer.paragraphs[0].text = "Copyright"
    document.save(out := io.BytesIO())
    assert read("a.docx", out.getvalue()) == [Document("Red foxes hunt.\nIn a cell.", "Mills", "a.docx")]
    with pytest.raises(WebmineError, match="cut off"):
        read("a.docx", out.getvalue()[:-100])


def test_a_missing_extra_is_named_before_any_reading(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    (tmp_path / "a.txt").write_text("Rye.")
    (tmp_path / "z.pdf").write_text(pdf(["Oats."]))
    with pytest.raises(WebmineError, match=r"z\.pdf needs an extra.*pip install '.\[documents\]'"):
        next(read_documents(tmp_path))


def test_folders_are_walked_in_order_and_other_files_are_reported(tmp_path):
    folder = tmp_path / "notes"
    files = {
        "b.txt": b"Two.",
        "a/README": b"One.",
        "a/program": b"\x7fELF\x02\x01\x00",
        "logo.png": b"\x89PNG",
        "main.py": b"print()",
        "Makefile": b"all:",
        "package.json": b'{\n  "name": "x"\n}',
        ".git/HEAD": b"ref: main",
        "empty.txt": b"",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")
    report = ReadReport()
    documents = list(read_documents([folder, folder / "b.txt"], report=report))
    assert documents == [Document("One.", "README", "notes/a/README"), Document("Two.", "b.txt", "notes/b.txt")]
    assert (report.files, report.documents) == (2, 2)
    assert report.skipped == {
        "files of other kinds": 5,
        "hidden files and folders": 1,
        "paths that were already read": 2,
        "files with no text": 1,
        "files with no 'text' column (see --text-column)": 1,
    }
    assert report.notes()[0] == f"Skipped files of other kinds: 5 (first: {folder / 'Makefile'})"


def test_a_format_can_be_named(read):
    assert read("a.log", "Rye.") == []
    assert texts(read("a.log", "Rye.", format="text")) == ["Rye."]


def test_a_missing_input_is_an_error_before_any_reading(tmp_path):
    (tmp_path / "a.txt").write_text("Rye.")
    with pytest.raises(WebmineError, match=r"no file or folder .*b\.txt"):
        next(read_documents([tmp_path / "a.txt", tmp_path / "b.txt"]))


def read_in_a_process(data, *inputs, before=""):
    code = f"""{before}
import sys, webmine.readers
try: print([document.text for document in webmine.readers.read_documents(sys.argv[1:])])
except webmine.WebmineError as error: print(error)"""
    return subprocess.run([sys.executable, "-c", code, *inputs], input=data, capture_output=True, check=True).stdout


def test_standard_input_is_told_by_its_first_bytes():
    assert read_in_a_process(gzip.compress(b'{"text": "Rye."}'), "-").strip() == b"['Rye.']"


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
@pytest.mark.parametrize("name", ["a.txt.zst", "a.jsonl.zst", "a.csv.zst", "a.html.zst"])
def test_an_endless_line_is_refused_within_a_memory_cap(tmp_path, name):
    (tmp_path / name).write_bytes(zstd.compress(b"rye " * 2_500_000) * 1000)  # 10 GB
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (500 << 20,) * 2)"
    assert b"line 1: longer than 64,000,000" in read_in_a_process(b"", tmp_path / name, before=cap)


@pytest.mark.parametrize(
    "name, content", [("a.md", "Rye.\n" * 30), ("wiki_00", '<doc id="1" title="A">\n' + "Rye.\n" * 30)]
)
def test_a_document_past_the_limit_is_refused(read, monkeypatch, name, content):
    monkeypatch.setattr(streams, "MAX_DOCUMENT", 100)
    with pytest.raises(WebmineError, match="a document of over 100 characters"):
        read(name, content)
