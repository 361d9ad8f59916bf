"""Generated ASCII digits for the tests."""

SEVEN = "\n".join(["#" * 10, *(" " * (9 - row // 2) + "#" for row in range(1, 13))]) + "\n"
THIN_EIGHT = "\n".join([" #####", *["#     #"] * 4, " #####", *["#     #"] * 4, " #####"]) + "\n"
TOO_LARGE = ("#" * 40 + "\n") * 25
