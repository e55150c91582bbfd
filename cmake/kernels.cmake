# Builds kernels/ into the library twice: as C for each instruction set, and as text for OpenCL.

# The table PROGRAMS names them, and says which run on lanes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/kernel_table.h)
file(READ kernels/kernel_table.h table)
string(REGEX MATCHALL "X\\([a-z_]+, (true|false)\\)" rows "${table}")
list(TRANSFORM rows REPLACE "X.([a-z_]+),.*" "\\1" OUTPUT_VARIABLE programs)

function(add_native_kernels build lanes reference)
  foreach(program ${programs})
    set(target baize_kernels_${program}_${build})
    set(program_lanes ${lanes})
    if("X(${program}, false)" IN_LIST rows)
      set(program_lanes 1)
    endif()
    add_library(${target} OBJECT host/backend/cpu/program/program.c)
    target_include_directories(${target} PRIVATE .)
    target_compile_definitions(${target} PRIVATE PROGRAM="kernels/programs/${program}.cl"
      BUILD=${build} LANES=${program_lanes} GPU_SHAPE=0 REFERENCE=${reference})
    target_compile_options(${target} PRIVATE -O2 ${ARGN})
    if(build MATCHES "portable|avx2")
      # The linter takes every listed command, and the other two builds show it the same source.
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    if(BAIZE_SANITIZE)
      # Unrolled and instrumented, one program takes minutes to compile.
      target_compile_definitions(${target} PRIVATE NO_UNROLL)
      target_compile_options(${target} PRIVATE -O1)
    endif()
    list(APPEND library_objects $<TARGET_OBJECTS:${target}>)
  endforeach()
  set(library_objects ${library_objects} PARENT_SCOPE)
endfunction()

add_native_kernels(reference 1 1)
add_native_kernels(portable 4 0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_native_kernels(avx2 8 0 -mavx2 -mfma)
  add_native_kernels(avx512 16 0 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma)
  target_compile_definitions(baize_host PRIVATE HAVE_X86_KERNELS)
endif()

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*)
string(REGEX MATCHALL "fused_[a-z_]+" fused_programs "${table}")
foreach(program ${programs} ${fused_programs})
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/kernels/${program}_source.c)
  add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DPROGRAM=${program}
      -DOUT=${CMAKE_CURRENT_BINARY_DIR}/kernels -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${kernel_files} cmake/embed.cmake
    COMMENT "Embedding the ${program} program")
  target_sources(baize_host PRIVATE ${embedded})
endforeach()
