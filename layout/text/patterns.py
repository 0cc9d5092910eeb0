"""Every pattern of the layout stage that depends on a language or on its conventions."""

import re

# Captions and notes.
TABLE_CAPTION = re.compile(r"(Table|TABLE|Exhibit|EXHIBIT|续?表) ?([A-Z]{1,2}[.\-–]?)?[\dIVX]+\b")
FIGURE_CAPTION = re.compile(r"(Figure|FIGURE|Fig\.|FIG\.|Exhibit|Chart|Scheme|图) ?[A-Z]?\d")
TABLE_NOTE = re.compile(r"(Notes?|Sources?|NOTES?|SOURCES?|注释?|(资料|数据)?来源) ?[:：]")
# A year is no note's number, unless a capital follows it without a space.
FOOTNOTE_START = re.compile(r"[*∗†‡§¶①-⑳]|\d{1,3} ?[^\d\s.,]|\d{4,5}[A-Z]|(?!19|20)\d{4} [A-Z]")

# Algorithms.
ALGORITHM_CAPTION = re.compile(
    r"(Algorithm(us|e)?|ALGORITHM|Algoritmo|Procedure|Protocol|算法) ?[A-Z]?[\dIVX]+(\.\d+)*+"
    r"([.:：]|\s+[^a-z\s]|$)"
)
CONTROL_KEYWORD = re.compile(r"for|foreach|forall|while|if|repeat|loop|function|procedure")
KEYWORD = re.compile(
    rf"{CONTROL_KEYWORD.pattern}|else|end|until|return|do|then|break|continue|switch|case"
    r"|(Input|Output|Require|Ensure|Data|Result|Initiali[sz]e|Parameters?|Function|Procedure)s?:?"
)
STEP_NUMBER = re.compile(r"\d{1,3}[:.]?")

# References.
REFERENCE_LABEL = re.compile(r"\[(\d{1,4}|[^\W\d][\w+’'-]{0,9} ?\d{2,4}[a-z]?)\]")  # [12], [Knu84]
REFERENCE_START = (
    re.compile(  # a label, or authors: "Hale, J.", "J. Hale", "Jo Hale and", "Hale J," or a dash
        rf"{REFERENCE_LABEL.pattern}|(\d{{1,3}}\.? )?(_{{4}}|[—–-]{{2,}}|[^\W\d_a-z]\.[ -]?[^\W\d_]"
        r"|([^\W\d_][\w’'.-]* ){0,3}[^\W\d_a-z][\w’'-]*([,.] (?![a-z]{4})|,? (and|&|et al)\W| \(\d{4}))"
    )
)

# Headings that are common over a column of words.
COLUMN_NAME = re.compile(
    r"(?i)(description|definition|meaning|explanation|value|detail|comment|note|remark|name|function|purpose"
    r"|specification|example|action|status|title|type|result)s?|beschreibung|bezeichnung|bedeutung|wert"
    r"|说明|描述|内容|名称|备注|含义|定义"
)

# Labels.
LIST_LABEL = re.compile(r"[^\w%$€£]|o|[(\[（]?(\d{1,2}(\.\d+)*|[a-zA-Z]|[ivxIVX]+)[.)\]）、]")
SECTION_NUMBER = re.compile(r"[A-Z]?\d{0,2}(\.\d{1,2})*\.?")
NUMBERED_TITLE = re.compile(r"\d{1,2}(\.\d{1,2})*\.? [^\W\d_a-z]")
SWATCH = re.compile("[■◼⬛]")  # of a chart's legend
FIELD_LABEL = re.compile(r"[^\s:：][^:：,，。]{0,30}(: |：|:$)")
CONTACT = re.compile(r"www\.|https?://|\S+@\S+\.\w")
INDEX_ENTRY = re.compile(
    r"(?=.*\d[a-z]{0,2}$)"  # a quick look at its end spares a line of prose the backtracking
    r"[^\d,]*[^\W\d][^,]*[,，](,? ?\d{1,4}([-–]\d{1,4})?[a-z]{0,2}\b)+$"
)
TURN_LABEL = re.compile(r"[QA][.:]?|[问答][:：]")  # in a transcript
SPEAKER = re.compile(r"(BY )?[A-Z]{2}[A-Z.'’ -]{1,30}:")  # "MR. HALE:"
CLOCK_TIME = re.compile(r"\d\d?:\d\d(:\d\d)?([AP]M)?")
ADDRESS = re.compile(  # a line of one; the group names its kind
    r"(?P<contact>\S@\S+\.\w|www\.|\b(Tel|Phone|Fax)\b|电话|传真)"
    r"|(?P<street>\b(Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Blvd|Boulevard|Suite|Box|Rue|Via|Calle)\b"
    r"|(stra(ss|ß)e|str\.|weg|straat|laan) \d|[路街道].{0,8}号|地址)"
    r"|(?P<postcode>\b[A-Z]{2},? \d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
    r"|^\d{4,5} ([A-Z]{2} )?[A-Z][^\W\d]{3})"
)
CELL_PREFIX = re.compile(r"[$€£¥•●▪■◦·\ue000-\uf8ff]")  # a currency sign or a bullet, set apart from its text

# Forms.
BRACKETED = re.compile(
    r"[(（](?![a-z])(?=[^()（）]*[^\W\d_]{2})[^()（）]+([(（][^()（）]*[)）][^()（）]*)?[)）]"
)
CIRCLE_PROMPT = re.compile(r"(?i)\b((en)?circle|einkreisen|entoure[rz]|encercle[rz]|rodee)\b|圈选|圈出|で囲")
LABEL_AND_VALUE = re.compile(r"[:：] ?\w")
SIGNER_CAPTIONS = ("name", "print name", "printed name", "title", "date", "place", "ort, datum", "datum")
SIGNATURE_CAPTION = re.compile(r"(?i)\b(signature|signed|unterschrift|firma|handtekening)\b|签名|签字|署名")

# How text ends or goes on.
OPEN_END = re.compile(r"([,/&，、]|[a-z]-| (and|or|of|for|in|to|the|with|by))$")
BROKEN_WORD = re.compile(r"[^\W\d_][-\u2010\u00ad]$")
FULL_STOPS = (".", "。")
COLONS = (":", "：")
PROMPT_ENDS = (*COLONS, "?", "？")  # of a form's label
CLAUSE_ENDS = "。；;"
OPENING_BRACKETS = "(（["

# Words and numbers.
LETTERS = re.compile(r"[^\W\d_]{3}|[\u4e00-\u9fff]")
PLAIN_WORD = re.compile(r"[a-z]{4,}|[\u4e00-\u9fff]{2}")  # too long for a product of variables
NUMBER = re.compile(r"[-–−+±<>≤≥~$€£¥(\[ ]*[.,]?\d[\d.,' ]*[%)\]*†‡ ]*")
CURRENCY = re.compile(r"(US|[ACR])?\$|[€£¥￥₹]")
LEADING_NUMBER = re.compile(r"\W*\d")
NO_AMOUNT = re.compile(r"[-–—]+")
# Also ranges, dates and tolerances, and a letter for a unit or a note. A range cut at its dash is not whole.
NUMERIC_CELL = re.compile(r"\W*\d[\W\d]*(?<![-–])[^\W\d]?")
QUANTITY = re.compile(r"[-–−+<>≈∼~]? ?\d[\W\deE]*(?<![-–,])[^\W\d]{0,3}")  # 3.1e-5, 12 ms, 0.5 ± 0.1
AMOUNT = re.compile(r"[-–−$€£¥ ]*\d+([.,]\d+)+%?")
SPACED_THOUSANDS = re.compile(r"\D*\d{1,3} \d{3}([.,]\d+)?\D*")
YEAR = re.compile(r"(?<![\d.,])(19|20)\d\d(?!\d|[.,]\d)")
