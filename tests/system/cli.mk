# SPDX-License-Identifier: GPL-2.0

TEST_PACKAGES += jq nftables zsh
# For promtool.
GUEST_PACKAGES += prometheus
