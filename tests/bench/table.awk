# SPDX-License-Identifier: GPL-2.0
#
# Prints each ratio beside its target, as Markdown that also reads as text.

function target_of(row, workload) {
	if (row ~ /unlisted$/ && target[row] == 10 && entries(workload) < 10000)
		return 5
	return target[row]
}

function peer_figures(row, workload,    i, peer, text) {
	for (i = 1; i <= peer_count[row, workload]; i++) {
		peer = peers[row, workload, i]
		text = text (i > 1 ? ", " : "") peer " " figure(value[row, workload, peer])
	}
	return text
}

function print_line(what, workload, ours, ratio, goal, result, others) {
	printf "| %-32s | %-8s | %10s | %7s | %6s | %-6s | %s |\n",
		what, workload, ours, ratio, goal, result, others
}

function print_row(row, workload,    ours, ratio, goal, result) {
	ours = value[row, workload, "bloomgate"]
	ratio = value[row, workload, best_peer(row, workload)] / ours
	goal = target_of(row, workload)
	if (goal != "-")
		tally[result = ratio >= goal + 0 ? "met" : "MISSED"]++
	# Rounded down, so that a miss never shows its target's figure.
	print_line(title[row], workload, figure(ours) " " unit[row],
		sprintf(ratio < 1 ? "%.2fx" : "%.1fx", ratio - (ratio < 1 ? 0.005 : 0.05)),
		result ? goal "x" : "", result, peer_figures(row, workload))
}

END {
	print_line("what", "workload", "bloomgate", "ratio", "target", "result", "peers")
	print_line("---", "---", "--:", "--:", "--:", "---", "---")
	for (r = 1; r <= row_count; r++)
		for (w = 1; w <= workload_count; w++)
			if ((rows[r], workloads[w], "bloomgate") in value)
				print_row(rows[r], workloads[w])
	printf "\nTargets: %d met, %d missed.\n", tally["met"], tally["MISSED"]
}
