"""The words and punctuation of each language that the pipeline knows: English and Chinese.

To support another language, add its words here. Patterns that are nearly alike stand side by side, each
named for its difference: rules are tuned to each, so merging two changes the output.
"""

import re

# --- How a text ends

COLONS = (":", "：")
FULL_STOPS = (".", "。")
CLAUSE_STOPS = ("。", "；", ";")  # these end a numbered clause; "." may also end a numbered heading

# Any stop, then closing quotes, brackets or a footnote's number. A paragraph that ends so is whole.
SENTENCE_END_WITH_NOTE_MARK = re.compile(r"[.!?:;。！？：；।؟۔។][\"'”’)）\]\d]*$")
# Any stop or a list's "; and", then closing quotes or brackets. A line that ends so may end its block.
SENTENCE_OR_ITEM_END = re.compile(r"([.:;?!。：；？！।؟۔។]|; (and|or))[\"”’)）\]]*$")
# A comma counts, but ":", "?" and "!" do not, since headings end with those.
SENTENCE_OR_CLAUSE_END = re.compile(r"[.,;。，；][\"”’)）]?$")
# What comes before a list's item. An English full stop does not count.
LEAD_IN_END = re.compile(r"([:;。：；]|; (and|or))$")

# A paragraph, or a line of a heading, that ends so goes on.
UNFINISHED_PROSE_END = re.compile(
    r"(,| (the|an?|of|in|on|to|by|for|from|with|and|or|that|as|at|is|are|was|were))$"
)
UNFINISHED_HEADING_ENDS = (",", "-", " and", " of", " for", " the", " in", " with")

# Where long text is cut, best first: after a line, a sentence, a clause, a word.
TEXT_BREAKS = (
    re.compile(r"\n"),
    re.compile(r"[.!?]\s|[。！？]"),
    re.compile(r"[,;:]\s|[，；：、]"),
    re.compile(r"\s"),
)

# --- Hyphens

# A hyphen after or before one of these is a compound's own, even at the end of a line.
COMPOUND_STARTS = frozenset(["one", "two", "three", "five", "self", "well", "third"])
COMPOUND_ENDS = frozenset(["based", "driven", "level", "oriented", "owned", "related", "specific", "term"])

# --- Headings

# Matched against a text's letters and digits alone, in lower case.
STANDARD_SECTION = re.compile(
    r"abstract|references?|bibliography|literaturecited|acknowledge?ments?|appendix|appendices|annex(es)?"
    r"|supplementary(materials?|information)|(tableof)?contents|listof(figures|tables)|preface|foreword|index"
    r"|glossary|摘要|目录|前言|参考文献|致谢|附录|附件"
)
ABSTRACT_WORDS = ("abstract", "摘要")
CHAPTER_LABELS = ("chapter", "part")  # these may stand on a line of their own, above "2 Methods"
PROSE_AFTER_NUMBER = re.compile(r"\s*[a-z,，]")  # as in "Section 2 shows"
RUN_IN_STOPS = ".:：。—"  # between a run-in heading and its paragraph
RUN_IN_SEPARATOR = re.compile(r"[.:：。—–\s]*")
CONTENTS_ENTRY = re.compile(r"(\. ?){4}\s*\w{1,5}$|[…·]{2}\s*\w{1,5}$")  # leaders and a page number
QUANTITY = re.compile(r"[^\w\s]{0,2}\d[\d.,]*\s?(%|[kKmMbBx]|[bmt]n|[万亿]元?)?\+?")  # "$4.2bn"

# --- A document's title

# What programs and templates write when the author gave none.
PLACEHOLDER_TITLE = re.compile(
    r"untitled\W*(document|presentation|spreadsheet)?\W*\d*"
    r"|\W*(anonymous|unknown|unspecified|none|no title)\W*"
    r"|(new |blank |word )?(title|document|doc|presentation|slide|book|workbook|sheet|page|layout|print) ?\d*"
    r"|(click to (add|edit)|insert|enter|type|your) .*title.*|\W*(document|presentation) title\W*"
    r"|title (goes )?here|\[title\]|about:blank|(powerpoint|wps) ?(presentation|演示文稿|演示|簡報|文字)?"
    r"|(无标题|未命名|标题|文档|演示文稿|幻灯片|工作簿|工作表) ?\d*|单击此处.*",
    re.IGNORECASE,
)
# A declared title that is a file's name, an address, an identifier or the program's own.
MACHINE_NAME = re.compile(
    r"untitled.*|microsoft \w+ - .*|powerpoint.*|.*\.[a-z]{2,4}x?|\S*[_/\\]\S*|doi:.*|pii:.*|[a-z]:\\.*"
    r"|.*(https?://|www\.).*|scan(ned)? ?(\d.*|document|image|(by|with) .*)?"
    r"|[a-z]*\d{5}[\w.-]*|[\da-f-]{16,}",
    re.IGNORECASE,
)
# Stamped on a first page in large type.
BANNER = re.compile(
    r"\W*((strictly |private (and|&) )?confidential|draft|(for )?(internal|official) use only|internal"
    r"|for immediate release|open access|article in press|(accepted|author) manuscript|preprint|unclassified"
    r"|(original|research|review) (article|paper|research)|copy|original|this page .*blank"
    r"|机密|绝密|秘密|草稿|内部资料)\W*",
    re.IGNORECASE,
)
# Matched like STANDARD_SECTION.
OPENING_SECTION = re.compile(
    r"introduction|overview|background|(executive)?summary|purpose|scope|notes?|引言|概述|简介|背景"
)
# The start of a line that names a part of a document, by its number or its letter.
PART_NAME = re.compile(
    r"(\w )?(?i:figure|fig\.|table|exhibit|appendix|annex|schedule|chapter|section|part)"
    r" ([A-Z]{0,2}\d|[A-Z]\b|[IVX]+\b)"
)
# The end of a line that says what kind of document this is, perhaps with its year.
DOCUMENT_KIND = re.compile(
    r"(\b(report|manual|handbook|guide|prospectus|invoice|receipt|agreement|contract|memorandum|policy"
    r"|specification|datasheet|newsletter|proposal|quotation|purchase order)"
    r"|报告书?|年报|手册|指南|说明书|发票|合同|协议书?)(\W{1,3}(19|20)\d\d([-–/]\d{2,4})?)?$",
    re.IGNORECASE,
)

# --- The names of a word processor's styles, in lower case and without spaces. Programs translate them.

HEADING_STYLE = re.compile(
    r"(heading|标题|標題|見出し|제목|[üu]?berschrift|titre|t[íi]?tulo|titolo|kop|rubrik|overskrift|otsikko"
    r"|nagłówek|nadpis|заголовок)(?P<level>[1-9])"
)
TITLE_STYLE = re.compile(r"(doc(ument)?)?title|标题|標題|表題|titel|titre|t[íi]tulo|titolo|название")
SUBTITLE_STYLE = re.compile(r"subtitle|副标题|untertitel|soustitre|subt[íi]tulo|author|date")
CAPTION_STYLE = re.compile(r"(table|image|figure)?caption|题注|beschriftung|légende|didascalia")
CODE_STYLE = re.compile(
    r"(source|html|inline)?code(block|char|listing|sample|text)?|verbatim(char)?|sourcetext|代码块?"
    r"|(html)?preformatted(text)?"
)
CONTENTS_HEADING_STYLE = re.compile(r"(toc|contents)heading|toc标题")
CONTENTS_ENTRY_STYLE = re.compile(r"(toc|contents|目录|verzeichnis)[1-9]")

# --- Captions and continued tables

# "Table 2 shows ..." opens a sentence, so a word in lower case may not follow the number.
AUTHOR = re.compile(r"([A-Z]\. ?)+((van|von|de|der) )*[^\W\d_a-z][\w’'-]+([,.]| and| et al)")  # "J. Hale,"
REFERENCES = re.compile(  # a heading's letters
    r"(references?|literature|works)(cited|andnotes)?|(selected)?bibliograph(y|ie)|références|referencias"
    r"|bibliograf[ií]a|literatur(verzeichnis)?|参考文献"
)
CAPTION_START = re.compile(
    r"([■□▪●▲] ?)?(Figure|Fig\.|FIGURE|Table|TABLE|Exhibit|Chart|图|表) ?"
    r"([A-Z]{1,2}[.\-]?(?=\d))?[\dIVX]+([.\-]\d+)*+([.:：]|\s+[^a-z\s]|$)"
)
# How a table's amounts are to be read: "(In millions)", "€ thousand", "$000", "单位：元".
_SCALE = r"(hundreds|thousands?|millions?|billions?|trillions?|lakhs?|crores?)"
_CURRENCY = r"([$€£¥₹]|\b(USD|EUR|GBP|RMB|CNY|JPY|CHF|CAD|AUD|HKD|INR))"
UNITS_NOTE = re.compile(
    rf"\bin ({_SCALE}|per ?cent|(US |U\.S\. )?dollars|euros)\b|\bin (%|{_CURRENCY})|[(\[]{_SCALE}\b"
    rf"|{_CURRENCY} ?({_SCALE}\b|(m|mn|bn|k)\b|['’]?000)|^\W?units? ?:"
    r"|[单單]位 ?[:：]|[(（][千万百亿]*元[)）]",
    re.IGNORECASE,
)

_CONTINUED = r"(continued|cont['’]?d\.?|cont\.|concluded)"
_CONTINUATION_MARKERS = (
    rf"(table|exhibit) .*\b{_CONTINUED}\W*",
    rf"(table|exhibit) \S+\W+{_CONTINUED}\W.{{0,200}}",
    rf"\W*(table )?{_CONTINUED}( (on|from|over)[\w ]*)?\W*",
    r"see (foot)?notes at end of table\W*",
    r"\W*(续上?表|[接承][上下][表页]).{0,40}",
    r"(表.*)?[(（]续[表\d]*[)）]",
)
CONTINUED_WORD = re.compile(_CONTINUED)
CONTINUATION_MARKER = re.compile("|".join(_CONTINUATION_MARKERS), re.IGNORECASE)

# --- Page numbers

PAGE_NUMBER = re.compile(  # "- 3 -", "Page 3 of 9", "第3页，共9页"
    r"[-–— ]*(page |第 ?)?(\d{1,4}|[ivx]{1,5})( ?(/|of) ?\d+)?( ?页)?([ ,，]*共 ?\d+ ?页)?[-–— ]*",
    re.IGNORECASE,
)
BARE_PAGE_NUMBER = re.compile(r"[-–— ]*(\d{1,4}|[ivxIVX]{1,5})[-–— ]*")  # without words
PAGE_BOOKMARK = re.compile(r"(page|slide|第)?\d*页?")  # a bookmark's letters, if it names only a page

# A header's own page number, set off from its words: "2 | Annual report", "Lease, page 2 of 9".
PAGE_NUMBER_IN_HEADER = re.compile(
    r"^\d{1,3} ?[|•·] |[|•·] ?\d{1,3}$|\bpage \d+ ?(of|/) ?\d+\b|第 ?\d+ ?页\W*共", re.IGNORECASE
)
# What publishers and archives print on every page.
IMPRINT = re.compile(
    r"©|https?://|www\.|\w@\w|\b(copyright|all rights reserved|downloaded|published|doi|issn|vol|volume)\b"
    r"|版权所有",
    re.IGNORECASE,
)

# --- Business papers

# The words of invoices, orders and receipts. A few are not English, as such papers cross borders.
TRADE_WORD = re.compile(
    r"\b(invoice|receipt|purchase order|order (?:no|number|date|id)|sub ?-?total|(?:amount|balance|total) due"
    r"|due date|(?:bill|ship|sold|remit) to|account (?:no|number)|unit price|qty|cashier|cash|iban|vat|gst"
    r"|factuur|facture|factura|fattura|rechnung|btw|tva|iva|mwst)\b|发票|收据|订单|税额|单价|合计",
    re.IGNORECASE,
)
# The number by which a paper is filed, with its label.
REFERENCE_NUMBER = re.compile(
    r"\b(invoice|order|account|customer|policy|claim|booking|receipt|quote|quotation|reference|ref)\b"
    r"\W{0,2}(no|nr|number|id|#|:)[\W_]*[\w/-]*\d|(发票|订单|合同)(编号|号码?)",
    re.IGNORECASE,
)
# The day on which a paper was written or takes effect, with its label.
LABELLED_DATE = re.compile(
    r"\b(dated?:|issued|effective|valid (from|until))\W.{0,12}\d|日期[:：]", re.IGNORECASE
)
LETTER_CLOSE = re.compile(
    r"(\w+ ){0,2}(sincerely|faithfully|truly|regards|respectfully)( \w+)?,?", re.IGNORECASE
)
FORM_MARK = re.compile(r"[☐☑☒]|□.*□|_{3}")  # a tick box or a blank
FIELD_WITH_NUMBER = re.compile(r"[^\d:：]{2,30}[:：]\W*[A-Z-]{0,4}\d[\W\d]*")  # "Total: $12.00"
# A number in a chart: "$(1.8)B", "−12%", "3.5万".
CHART_VALUE = re.compile(r"[^\w\s]{0,3} ?\d[\d.,]*\)? ?(%|[kKmMbBx]|[bmt]n|pp|[万亿]元?|[€£$])?[)+]?")
YEAR = re.compile(r"\b(19|20)\d\d[AEF]?\b")

# --- Spreadsheets

PERIOD = re.compile(r"(19|20)\d\d([-/.]\d{1,4}){0,2}|\d\d?[-/.]\d\d?[-/.](19|20)?\d\d")  # a year or a date
SHEET_NOTE_START = re.compile(  # of a line under a table
    r"[*†‡※①-⑳]|[(（\[]\w{1,2}[)）\]]|\d{1,2}[.)/] \D"
    r"|(notes?|sources?)\b|备?注|说明|(资料|数据)?来源|.{1,20}(: |：)",
    re.IGNORECASE,
)

# --- Footnotes

NOTE_SIGNS = "*∗†‡§¶"
_NOTE_MARK = rf"\d{{1,5}}|[{NOTE_SIGNS}]{{1,3}}|[①-⑳]"
PLAIN_NOTE_LABEL = re.compile(rf"({_NOTE_MARK})(?:(?<=\d)[.)]?\s+|(?<!\d)\s*)(?=\S)")
RAISED_NOTE_LABEL = re.compile(rf"\s*\(?({_NOTE_MARK}|[a-z])\)?\s*")
# Stricter, for text that is not yet known to be a note: no lower case or digit follows a number.
NOTE_START = re.compile(rf"[{NOTE_SIGNS}①-⑳]|\d{{1,3}}[.)]?\s+[^\sa-z\d]")
# The same from 999 up. Such a number may be a year, so it counts only beside the one before or after it.
LONG_NOTE_START = re.compile(r"(999|\d{4,5})[.)]?\s+[^\sa-z\d]")
# What a raised number is the exponent of: a short number, a variable or a unit.
EXPONENT_BASE = re.compile(r"((?<![\d.,])\d{1,3}|(?<![^\W\d])([kcmdµμ]?m|ft|[A-Za-zΑ-ω]))$")

# --- Mathematics

# Beside an operator, these are still words, and no product of variables.
SHORT_WORDS = frozenset(
    ["and", "are", "as", "be", "for", "if", "in", "is", "let", "of", "on", "or", "the", "to"]
)

# --- Numbering. `numbering.py` builds its grammar from these.

PART_WORDS = ("part", "book", "编", "篇", "部分")
CHAPTER_WORDS = ("chapter", "章")
DIVISION_WORDS = ("节",)
ARTICLE_WORDS = ("article", "section", "clause", "§", "条")
# Those words and the words for an appendix, by where they stand: "Chapter 2", "第二章".
UNIT_BEFORE_NUMBER = (
    r"(?i:part|book|chapter|article|section|clause|appendix|annex|schedule)(?=\s)|§|附录|附件"
)
UNIT_AFTER_NUMBER = r"[编篇章节条]|部分"
ORDINAL_PREFIX = "第"

NUMBER_WORDS = tuple(re.findall(r"\w+", "one two three four five six seven eight nine ten eleven twelve"))
CHINESE_DIGITS = "零一二三四五六七八九"
CHINESE_POWERS = {"十": 10, "百": 100, "千": 1000}
MEASURE_WORDS = "年月日万亿倍米元个"  # a number before one of these is a quantity, as in "1.5万"
