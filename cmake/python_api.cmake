# Gives Python what the public headers say, so that none of it is written twice. DECLARATIONS gets the
# headers after preprocessing, for cffi. Macros do not survive that, so DEFAULTS is a C file that
# exports the value of each _INIT macro as baize_default_TYPE, and each number as baize_value_NAME.
# They are declared without `const`, since cffi looks up only variables in a library.
cmake_minimum_required(VERSION 3.18)

get_filename_component(work ${DEFAULTS} DIRECTORY)
file(GLOB headers RELATIVE ${INCLUDE} ${INCLUDE}/baize/*.h)
foreach(header ${headers})
  file(READ ${INCLUDE}/${header} text)
  string(APPEND includes "#include \"${header}\"\n")

  # cffi knows the standard types itself, and cannot parse the system's headers.
  string(REGEX MATCHALL "#include <[^>]+>" system_headers "${text}")
  foreach(directive ${system_headers})
    string(REGEX REPLACE ".*<(.*)>" "\\1" name "${directive}")
    file(WRITE ${work}/empty/${name} "")
  endforeach()

  string(REGEX REPLACE " *\\\\\n *" " " text "${text}")
  string(REGEX MATCHALL "#define BAIZE_[A-Z0-9_]+_INIT +{ *\\.size = sizeof\\([A-Za-z0-9]+" inits
    "${text}")
  foreach(init ${inits})
    string(REGEX MATCH "define ([A-Z0-9_]+).*\\((.*)" _ "${init}")
    set(variable "${CMAKE_MATCH_2} baize_default_${CMAKE_MATCH_2}")
    string(APPEND definitions "BAIZE_API const ${variable} = ${CMAKE_MATCH_1};\n")
    string(APPEND declarations "extern ${variable};\n")
  endforeach()

  string(REGEX MATCHALL "#define BAIZE_[A-Z0-9_]+ +[-(]*([0-9]|HUGE_VAL|U?INT[0-9]+_M)" numbers
    "${text}")
  foreach(number ${numbers})
    string(REGEX MATCH "BAIZE_[A-Z0-9_]+" name "${number}")
    string(APPEND definitions "BAIZE_API const double baize_value_${name} = ${name};\n")
    string(APPEND declarations "extern double baize_value_${name};\n")
  endforeach()
endforeach()

# What the library allocates goes back to the same C library.
set(free "void baize_python_free(void *memory)")
file(WRITE ${DEFAULTS} "#include <stdlib.h>\n${includes}${definitions}
BAIZE_API ${free};\n${free} { free(memory); }\n")

file(WRITE ${work}/declarations.h "${includes}${declarations}${free};\n")
execute_process(COMMAND ${COMPILER} -E -P -w -nostdinc -U__GNUC__ -I${work}/empty -I${INCLUDE}
  ${work}/declarations.h -o ${DECLARATIONS} RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Preprocessing the public headers failed: ${failed}")
endif()
