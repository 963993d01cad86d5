# SPDX-License-Identifier: GPL-2.0
#
# Reads rows.tsv and then a results file, for table.awk or chart.awk.

BEGIN { FS = "\t" }

/^#/ { next }

FNR == NR {
	rows[++row_count] = $1
	unit[$1] = $2
	target[$1] = $3
	title[$1] = $4
	next
}

{
	if (!($2 in known))
		workloads[known[$2] = ++workload_count] = $2
	if ($3 != "bloomgate" && !(($1, $2, $3) in value))
		peers[$1, $2, ++peer_count[$1, $2]] = $3
	value[$1, $2, $3] = $4 + 0
}

function best_peer(row, workload,    i, peer, best) {
	for (i = 1; i <= peer_count[row, workload]; i++) {
		peer = peers[row, workload, i]
		if (i == 1 || value[row, workload, peer] < value[row, workload, best])
			best = peer
	}
	return best
}

function entries(workload) {
	return value["entries", workload, "all"]
}

function figure(number) {
	return sprintf(number >= 99.5 ? "%.0f" : number >= 9.95 ? "%.1f" : "%.2f", number)
}
