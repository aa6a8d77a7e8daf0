#!/usr/bin/env bash
# Remakes www/styles/fonts from STIX Two. Needed only to add a character; needs `pip install fonttools brotli`.
set -euo pipefail
fonts="$(cd "$(dirname "$0")/../www/styles/fonts" && pwd)"
work="$(mktemp -d)"
trap 'rm -r "$work"' EXIT
cd "$work"
for name in math text; do
  mkdir "$name"
  tar -xzf "$(npm pack --silent "@fontsource/stix-two-$name@5")" -C "$name" --strip-components 1
done

ascii=20-7E,A0,AF,B1,B7,BD,D7,2C6,2DC,302-304
greek=393,394,398,39B,39E,3A0,3A3,3A6,3A8,3A9
italic=210E,1D434-1D467,1D6E4,1D6E5,1D6E9,1D6EC,1D6EF,1D6F1,1D6F4,1D6F7,1D6F9,1D6FA,1D6FC-1D714,1D716,1D719
signs=2016,2026,2032,203E,2061,2062,2190,2192,2208,2212,2217,221A,221D,221E,2223,2225,223C,2248,2260,2264,2265
more_signs=226A,226B,2202,2207,2299,22A4,22C5,22EE,22EF,22F1,2308-230B,27E8,27E9,211D,1D53C,1D7CF
pyftsubset math/files/stix-two-math-latin-400-normal.woff2 --output-file="$fonts/math.woff2" --flavor=woff2 \
  --unicodes="$ascii,$greek,$italic,$signs,$more_signs" --layout-features=kern --no-hinting --desubroutinize
# Browsers hang a script from its base's ink, so y₁ would sit lower than x₁. This levels them, as TeX does.
python3 - "$fonts/math.woff2" <<'PYTHON'
import sys
from fontTools.ttLib import TTFont
font = TTFont(sys.argv[1], recalcTimestamp=False)
constants = font["MATH"].table.MathConstants
constants.SubscriptBaselineDropMin.Value = -20
constants.SuperscriptBaselineDropMax.Value = 370
# Likewise a root sign would hang far below a small letter.
constants.RadicalVerticalGap.Value = constants.RadicalDisplayStyleVerticalGap.Value = 290
font.save(sys.argv[1])
PYTHON
cp text/files/stix-two-text-latin-400-normal.woff2 "$fonts/text.woff2"
cp text/files/stix-two-text-greek-400-normal.woff2 "$fonts/text-greek.woff2"
cp text/files/stix-two-text-latin-600-normal.woff2 "$fonts/text-bold.woff2"
cp text/LICENSE "$fonts/LICENSE.txt"
