"""An invoice drawn string by string: addresses side by side, labelled values, items and totals."""

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

LEFT = 56
RIGHT = 540
LEADING = 14
ROW_HEIGHT = 22
NUMBER_COLUMNS = (370, 455, RIGHT)

ITEMS = [
    ("Oak shelf, 120 cm", "4", "38.50", "154.00"),
    ("Brass bracket", "8", "6.25", "50.00"),
    ("Wax polish, 250 ml", "1", "9.90", "9.90"),
    ("Fitting, by the hour", "3", "42.00", "126.00"),
]
TOTALS = [("Subtotal", "339.90"), ("Tax at 20%", "67.98"), ("Total due", "407.88")]


def draw_lines(canvas, x, y, heading, lines):
    canvas.setFont("Helvetica-Bold", 10)
    canvas.drawString(x, y, heading)
    canvas.setFont("Helvetica", 10)
    for number, line in enumerate(lines, 1):
        canvas.drawString(x, y - number * LEADING, line)


def draw_row(canvas, y, cells):
    canvas.drawString(LEFT, y, cells[0])
    for x, cell in zip(NUMBER_COLUMNS, cells[1:], strict=True):
        canvas.drawRightString(x, y, cell)


def write(path):
    canvas = Canvas(str(path), pagesize=A4, invariant=True)
    canvas.setFont("Helvetica-Bold", 24)
    canvas.drawString(LEFT, 770, "Invoice")
    draw_lines(canvas, LEFT, 725, "From", ["Thistle Joinery", "8 Sawpit Lane", "Larkfield LK2 4QT"])
    draw_lines(canvas, 220, 725, "Bill to", ["Harbour Bakery", "1 Quayside", "Stoke Ferry SF1 9AB"])
    draw_lines(canvas, 410, 725, "Details", ["Number: TJ-0417", "Date: 12 May 2025", "Due: 11 June 2025"])

    y = 620
    canvas.setFont("Helvetica-Bold", 10)
    draw_row(canvas, y, ("Description", "Quantity", "Unit price", "Amount"))
    canvas.line(LEFT, y - 7, RIGHT, y - 7)
    canvas.setFont("Helvetica", 10)
    for item in ITEMS:
        y -= ROW_HEIGHT
        draw_row(canvas, y, item)
    canvas.line(LEFT, y - 7, RIGHT, y - 7)
    for label, amount in TOTALS:
        y -= ROW_HEIGHT
        draw_row(canvas, y, ("", "", label, amount))

    draw_lines(
        canvas, LEFT, y - 60, "Payment", ["Please pay by bank transfer, and quote the invoice's number."]
    )
    canvas.save()
