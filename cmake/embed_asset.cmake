# Writes OUT, a C file in which the array NAME holds the bytes of IN and then a zero.
cmake_minimum_required(VERSION 3.18)

file(READ ${IN} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${OUT} "const unsigned char ${NAME}[] = {${bytes}0};\n")
