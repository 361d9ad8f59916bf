"""The ways in which people shape each digit, as the points that a pen passes through.

A point is two figures, column then row, on a grid from 00 (top left) to 99 (bottom right).
The pen curves through the points in writing order, turns sharply at one that ends in `!`, and
lifts at `|`. Blocky styles run straight from point to point.
"""

Styles = dict[int, dict[str, str]]

WRITTEN: Styles = {
    0: {
        "oval": "50 11 05 18 49 88 94 81 50",
        "pointed": "50 22 05 28 49 77 94 72 50",
        "overlapping": "61 30 03 07 39 78 94 71 40 21",
        "with a lead-in": "42 13 06 29 68 95 82 50 20",
        "not quite closed": "30 03 07 39 78 94 81 60",
        "slashed": "50 11 05 18 49 88 94 81 50 | 81 18",
    },
    1: {
        "bar": "50 59",
        "leaning bar": "60 55 49",
        "short flag": "32 60! 69",
        "long flag": "05 43 80! 75 79",
        "long leaning flag": "04 42 90! 74 69",
        "flag and foot": "22 50! 59 | 19 99",
        "long flag and foot": "03 32 60! 59 | 09 99",
        "flag and foot in one stroke": "13 60! 58! 19! 99",
    },
    2: {
        "plain": "12 30 70 83 56 09! 99",
        "looped": "12 40 71 74 48 19 07 26 58 99",
        "large loop": "21 50 72 66 39 08 16 46 78 99",
        "swan": "23 11 40 71 64 36 09! 48 99",
        "like a Z": "00 80! 09! 99",
        "small head": "11 40 61 44 17 19 59 98",
        "round-backed": "02 20 70 92 74 25 07 09! 99",
    },
    3: {
        "round": "11 40 81 73 34! 75 97 69 29 08",
        "flat top": "10 80! 34! 75 97 69 29 08",
        "shallow": "11 50 81 83 54! 85 88 49 08",
        "small head": "20 60 71 53 24! 64 96 78 39 09",
        "deep waist": "02 30 70 72 25! 65 97 79 39",
        "curled": "12 20 70 92 74 44! 85 97 79 29 07",
    },
    4: {
        "closed": "60 06! 96 | 60 69",
        "closed in one stroke": "79 70! 06! 96",
        "open": "10 05! 95 | 70 79",
        "open and leaning": "40 13 06! 46 95 | 72 69",
        "short stem": "50 23 06! 96 | 64 69",
        "cup": "10 03 15 55 83 80! 85 89",
        "like a chair": "00 04! 84 | 80 89",
        "lightning": "50 22 05! 45 84! 76 69",
        "low bar": "20 07! 97 | 62 69",
        "round elbow": "40 13 05 36 75 93! 76 59",
    },
    5: {
        "one stroke": "90 20! 14! 53 85 88 49 08",
        "hat last": "20 14! 53 85 88 49 08 | 20 90",
        "small belly": "21 15! 55 77 59 29 08 | 21 50 90",
        "like an S": "90 40 12 24 65 87 59 08",
        "long hat": "10 13! 44 66 58 29 07 | 21 90",
        "square": "90 00! 04! 64 96 88 59 08",
        "hat apart": "20 24! 64 86 68 39 08 | 41 90",
    },
    6: {
        "round": "81 50 12 06 29 69 97 75 34 06",
        "straight back": "60 23 06 29 69 87 65 35 16",
        "small loop": "70 32 06 19 59 87 66 37 29",
        "open loop": "50 13 07 39 78 96 65 37",
        "crossing": "60 22 05 18 59 97 85 46 18",
        "upright": "20 03 07 29 79 97 75 35 07",
    },
    7: {
        "plain": "00 90! 64 39",
        "curved": "01 40 90! 63 46 49",
        "upright": "01 40 80! 84 79",
        "hooked": "03 00! 90! 64 49",
        "small hook": "02 00! 90! 54 39",
        "crossed": "00 80! 64 39 | 15 95",
        "crossed and upright": "10 40 70! 65 59 | 15 94",
        "crossed and hooked": "12 10! 80! 49 | 25 95",
        "crossed low": "01 30 70! 55 39 | 06 45 95",
    },
    8: {
        "from the top": "71 40 11 23 65 87 59 18 26 63 81 60",
        "from the right": "82 60 20 12 44 77 59 19 17 44 91",
        "clockwise": "21 50 81 63 25 07 39 78 76 33 21",
        "two rings": "44 12 20 70 82 44 | 44 15 07 29 79 97 85 44",
        "open at the top": "40 11 23 66 68 39 08 26 63 90",
        "large head": "80 30 02 24 66 68 49 28 36 83 80",
    },
    9: {
        "straight stem": "81 50 11 03 35 64 81! 85 89",
        "leaning stem": "91 50 11 13 44 91! 65 39",
        "curled foot": "81 40 11 13 44 82! 86 68 39 08",
        "round": "93 65 25 02 30 70 93 87 59 18",
        "like a g": "70 30 02 24 53 81! 95 88 49 07",
        "small head": "71 40 11 23 62 81! 84 77 49 09",
        "open head": "60 21 03 25 64 82! 79",
        "from the waist": "64 24 02 30 71 84 77 49 19",
    },
}

BLOCKY: Styles = {
    0: {
        "seven-segment": "00 90 99 09 00",
        "cut corners": "20 70 92 97 79 29 07 02 20",
        "slashed": "20 70 91 98 79 29 08 01 20 | 92 07",
    },
    1: {
        "seven-segment": "50 59",
        "flag": "22 50 59",
        "flag and foot": "12 50 59 | 09 99",
        "square flag and foot": "10 50 59 | 09 99",
    },
    2: {
        "seven-segment": "00 90 94 04 09 99",
        "cut corners": "01 20 70 91 93 74 24 06 09 99",
        "diagonal": "02 20 70 92 93 08 09 99",
    },
    3: {
        "seven-segment": "00 90 99 09 | 04 94",
        "short middle": "00 90 99 09 | 44 94",
        "cut corners": "01 20 70 91 93 74 34 | 74 96 98 79 29 08",
        "flat top": "00 90 44 74 96 98 79 29 08",
    },
    4: {
        "seven-segment": "00 04 94 | 90 99",
        "open": "00 06 96 | 70 79",
        "short stem": "00 06 96 | 63 69",
        "closed": "79 70 60 05 06 96",
    },
    5: {
        "seven-segment": "90 00 04 94 99 09",
        "cut corners": "90 00 04 74 95 98 79 29 08",
        "high belly": "90 00 03 73 95 97 79 09",
    },
    6: {
        "seven-segment": "90 00 09 99 94 04",
        "no roof": "00 09 99 94 04",
        "cut corners": "91 70 20 01 08 29 79 98 95 74 04",
        "sloping": "70 40 03 08 29 79 98 95 74 04",
    },
    7: {
        "seven-segment": "00 90 99",
        "hooked seven-segment": "03 00 90 99",
        "bent": "00 90 92 45 49",
        "hooked": "02 00 90 91 36 39",
    },
    8: {
        "seven-segment": "00 90 99 09 00 | 04 94",
        "cut corners": "24 03 01 20 70 91 93 74 24 06 08 29 79 98 96 74",
    },
    9: {
        "seven-segment": "94 04 00 90 99 09",
        "no floor": "94 04 00 90 99",
        "cut corners": "95 25 04 01 20 70 91 98 79 29 08",
        "sloping": "94 24 03 01 20 70 91 96 59 29",
    },
}
