# SPDX-License-Identifier: GPL-2.0
#
# Prints each ratio beside its target, as Markdown that also reads as text.

function target_of(row, workload) {
	if (row ~ /^(policy )?unlisted$/ && entries(workload) < 10000)
		return 5
	if (only_for[row] == "" || index(" " only_for[row] " ", " " workload " "))
		return target[row]
	return row == "kernel memory" && entries(workload) >= 1000 ? 1 : ""
}

function describe(row, number) {
	if (row ~ /^veth/)
		return sprintf("%s ns = %.2f Mpps", figure(number), 1000 / number)
	return figure(number) " " unit[row]
}

function describe_peers(row, workload,    from, i, peer, text) {
	from = peer_row[row]
	for (i = 1; i <= peer_count[from, workload]; i++) {
		peer = peers[from, workload, i]
		text = text (i > 1 ? "; " : "") peer " " describe(row, value[from, workload, peer])
	}
	return text
}

function print_line(what, workload, ours, quotient, goal, result, others) {
	printf "| %-29s | %-9s | %11s | %6s | %6s | %-6s | %s |\n",
		what, workload, ours, quotient, goal, result, others
}

function print_row(row, workload,    goal, result) {
	goal = target_of(row, workload)
	if (goal != "")
		tally[result = ratio(row, workload) >= goal + 0 ? "met" : "MISSED"]++
	print_line(title[row], workload, describe(row, value[row, workload, "bloomgate"]),
		times(ratio(row, workload)), result ? goal "x" : "", result,
		describe_peers(row, workload))
}

function describe_workloads(    w, text) {
	for (w = 1; w <= workload_count; w++)
		if (entries(workloads[w]))
			text = text (text ? ", " : "") workloads[w] " " grouped(entries(workloads[w]))
	return text
}

END {
	print_line("what", "workload", "bloomgate", "ratio", "target", "result", "peers")
	print_line("---", "---", "--:", "--:", "--:", "---", "---")
	for (r = 1; r <= row_count; r++)
		for (w = 1; w <= workload_count; w++)
			if (was_measured(rows[r], workloads[w]))
				print_row(rows[r], workloads[w])
	printf "\nTargets: %d met, %d missed. Machine: %s.\n", tally["met"], tally["MISSED"], machine
	if (describe_workloads())
		print "Entries after merging: " describe_workloads() "."
}
