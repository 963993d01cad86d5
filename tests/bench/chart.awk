# SPDX-License-Identifier: GPL-2.0
#
# Draws, as SVG, what a packet costs with us and with the best peer.

BEGIN {
	WIDTH = 860; LEFT = 130; TOP = 64
	PANEL = 365; BAR = 220; STEP = 44
}

function text(x, y, style, words) {
	printf "<text x='%d' y='%d' %s>%s</text>\n", x, y, style, words
}

function bar(x, y, share, colour, words) {
	printf "<rect x='%d' y='%d' width='%.1f' height='14' fill='%s'/>\n", x, y, BAR * share, colour
	text(x + BAR * share + 6, y + 11, "", words)
}

function pair(x, y, row, workload,    peer, ours, theirs, longer) {
	peer = best_peer(row, workload)
	ours = value[row, workload, "bloomgate"]
	theirs = value[row, workload, peer]
	longer = ours > theirs ? ours : theirs
	bar(x, y, ours / longer, "#0969da",
		"bloomgate " figure(ours) " ns, <tspan font-weight='bold'>" times(ratio(row, workload)) "</tspan>")
	bar(x, y + 16, theirs / longer, "#afb8c1", peer " " figure(theirs) " ns")
}

END {
	for (w = 1; w <= workload_count; w++)
		if (was_measured("listed", workloads[w]))
			shown[++count] = workloads[w]
	printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>\n",
		WIDTH, TOP + count * STEP
	print "<rect width='100%' height='100%' fill='white'/>"
	text(12, 24, "font-size='15'",
		"Time a packet, beside the fastest of nftables, ipset and a BPF trie. Each pair has its own scale.")
	text(LEFT, TOP - 12, "font-weight='bold'", "unlisted source")
	text(LEFT + PANEL, TOP - 12, "font-weight='bold'", "listed source")
	for (w = 1; w <= count; w++) {
		y = TOP + (w - 1) * STEP
		text(12, y + 11, "font-weight='bold'", shown[w])
		text(12, y + 27, "fill='#57606a' font-size='11'", grouped(entries(shown[w])) " entries")
		pair(LEFT, y, "unlisted", shown[w])
		pair(LEFT + PANEL, y, "listed", shown[w])
	}
	print "</svg>"
}
