"""A ruled table that continues on a second page under a repeated header, with cells that wrap."""

from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

CROPS = ["Bean", "Beet", "Carrot", "Kale", "Leek", "Onion", "Pea", "Radish", "Squash"]
VARIETIES = ["early", "main crop", "late"]
LONG_NOTE = "Kept in the cold room, and to be sown again before spring"
TABLE_STYLE = [
    ("GRID", (0, 0), (-1, -1), 0.5, "black"),
    ("BACKGROUND", (0, 0), (-1, 0), "lightgrey"),
    ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold"),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
]


def draw_footer(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.drawCentredString(A5[0] / 2, 30, f"Seed store, page {document.page}")


def write(path):
    styles = getSampleStyleSheet()
    rows = [["Lot", "Seed", "Packets", "Note"]]
    for crop in CROPS:
        for variety in VARIETIES:
            lot = len(rows)
            note = Paragraph(LONG_NOTE) if lot % 12 == 0 else "In stock"
            rows.append([f"S-{lot:03}", f"{crop}, {variety}", lot * 37 % 90 + 5, note])
    story = [
        Paragraph("Seed Store Inventory", styles["Title"]),
        Paragraph("Every lot was counted on the first of February."),
        Spacer(0, 12),
        Table(rows, colWidths=[45, 100, 55, 115], repeatRows=1, style=TABLE_STYLE),
        Spacer(0, 12),
        Paragraph("The next count is due in August."),
    ]
    document = SimpleDocTemplate(str(path), pagesize=A5, leftMargin=45, rightMargin=45, invariant=True)
    document.build(story, onFirstPage=draw_footer, onLaterPages=draw_footer)
