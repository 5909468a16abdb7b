#!/bin/sh
# Prints a folder that holds the crates of Tokio 1.43, which Debian 13 has, or of a newer one.
# On Debian 12 it first unpacks them into the user's cache. That installs nothing, and needs no root.
set -eu

installed=$(dpkg-query --show --showformat '${Version}' librust-tokio-dev 2>/dev/null || true)
if dpkg --compare-versions "$installed" ge 1.43; then
	echo /usr/share/cargo/registry
	exit
fi

crates=${XDG_CACHE_HOME:-$HOME/.cache}/edo-bench/trixie
if [ ! -d "$crates" ]; then
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' 'Component: main' | sed -n 1p)
	if [ -z "$mirror" ]; then
		echo "apt has no mirror of Debian 12, from which to take the crates of Debian 13" >&2
		exit 1
	fi
	work=$crates.new
	rm -rf "$work" # of a run that was interrupted
	mkdir -p "$work"
	trap 'rm -rf "$work"' EXIT
	cd "$work"

	# This apt keeps all of its state here, and believes that nothing is installed.
	mkdir -p lists/partial archives/partial none
	touch status
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg target=Packages] $mirror trixie main" >sources.list
	cat >apt.conf <<-END
		Dir { State "$work"; State::status "$work/status"; Cache "$work"; };
		Dir::Etc { SourceList "$work/sources.list"; SourceParts "$work/none"; };
		#clear APT::Update;
	END
	apt-get -qq -c apt.conf update --error-on=any >&2
	apt-get -qq -c apt.conf install --download-only --no-install-recommends librust-tokio-dev >&2
	for package in archives/librust-*.deb; do
		dpkg-deb --extract "$package" root
	done
	mv -T root/usr/share/cargo/registry "$crates"
fi
echo "$crates"
