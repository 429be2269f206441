#!/bin/sh
# exported_names.sh LIBRARY SOURCE_ROOT
# The library exports just what its headers declare, and calls nothing that prints or exits.
set -eu

# Names that begin with an underscore are the toolchain's, such as a sanitizer's.
declared=$(sed -n 's/^SU_API[^(]*\(su_[a-z_]*\)(.*/\1/p' "$2"/include/swingup/*.h | sort)
exported=$(nm -D --defined-only --format=just-symbols "$1" | grep -v ^_ | sort)
if [ -z "$declared" ] || [ "$declared" != "$exported" ]; then
    echo "declared or exported, but not both:"
    printf '%s\n%s\n' "$declared" "$exported" | sort | uniq -u
    exit 1
fi

forbidden='(__)?(v?printf|puts|putchar|perror|stdout|stderr|_?exit|abort|assert_fail)(_chk)?(@.*)?'
! nm -D --undefined-only --format=just-symbols "$1" | grep -Ex "$forbidden"
