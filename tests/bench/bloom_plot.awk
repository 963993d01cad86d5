# SPDX-License-Identifier: GPL-2.0
#
# Draws the points of bloom_rates as SVG.

function x(share) { return 80 + (share - 0.5) / 1.5 * 500 }
function y(rate) { return 40 - log(rate) / log(10) * 50 }

function label(at_x, at_y, anchor, colour, words) {
	printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n",
		at_x, at_y, anchor, colour, words
}

function rule(x1, y1, x2, y2) {
	printf "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"#ddd\"/>\n", x1, y1, x2, y2
}

BEGIN {
	split("#0072b2 #d55e00 #009e73", colours)
	print "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 700 440\" font-family=\"sans-serif\" font-size=\"13\">"
	print "<rect width=\"700\" height=\"440\" fill=\"white\"/>"
	label(350, 22, "middle", "#222", "False positives: predicted (lines) and measured (dots)")
	for (power = 0; power <= 7; power++) {
		rule(x(0.5), y(10 ^ -power), x(2), y(10 ^ -power))
		label(72, y(10 ^ -power) + 4, "end", "#555",
			sprintf("%." (power > 2 ? power - 2 : 0) "f%%", 100 * 10 ^ -power))
	}
	for (share = 0.5; share <= 2; share += 0.25) {
		rule(x(share), y(1), x(share), y(1e-7))
		label(x(share), 408, "middle", "#555", share * 100 "%")
	}
	label(330, 430, "middle", "#222", "names added, as a share of the capacity of 10 million")
}

$2 < 0.5 { next }
$2 == 0.5 { colour = colours[++curves]; line = "" }
{ line = line sprintf(" %.1f,%.1f", x($2), y($3)) }
NF == 4 { printf "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" fill=\"%s\"/>\n", x($2), y($4), colour }
$2 == 2 {
	printf "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\"/>\n", line, colour
	label(x(2) + 10, y($3) + 4, "start", colour, "rate = " $1 * 100 "%")
}

END { print "</svg>" }
