pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Every tests/unit/NAME.c is one cmocka program, which may use the library's own headers.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE . ../host ..)
  target_link_libraries(${name} PRIVATE baize PkgConfig::CMOCKA m)
  target_compile_definitions(${name} PRIVATE BAIZE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE -O1) # Their time goes in the library, or in compiling.
  add_test(NAME ${name} COMMAND ${name})
  if(name MATCHES "^test_(slow_|motion)")
    set_tests_properties(${name} PROPERTIES LABELS slow)
  endif()
endforeach()

# An OpenCL loader layer, which tests/cli/test_planted.py finds beside the unit tests.
add_library(flip_bit MODULE layers/flip_bit.c)
target_include_directories(flip_bit PRIVATE ../host .. ${OPENCL_INCLUDE_DIRS})
target_compile_definitions(flip_bit PRIVATE CL_TARGET_OPENCL_VERSION=300)

# Half a second is about a quarter of the sheet's swing, which takes its far corner down by 1 m.
add_executable(example_hang ../examples/hang.c)
target_link_libraries(example_hang PRIVATE baize::baize)
add_test(NAME example_hang COMMAND example_hang)
set_tests_properties(example_hang PROPERTIES
  PASS_REGULAR_EXPRESSION "0\\.5 s: the far corner is at y = -(0\\.9|1\\.0)")

if(TARGET baize_view)
  # Its OpenGL functions are left undefined, for the viewer that loads it to supply.
  add_library(gl_sharing MODULE layers/gl_sharing.c)
  target_include_directories(gl_sharing SYSTEM PRIVATE
    $<TARGET_PROPERTY:baize_glad,INTERFACE_INCLUDE_DIRECTORIES> ${OPENCL_INCLUDE_DIRS})
  target_link_libraries(gl_sharing PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(gl_sharing baize_glad)
endif()
