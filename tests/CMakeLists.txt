pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Every tests/unit/SUBJECT/NAME.c is one cmocka program, which may use the library's own headers.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE . ../host ..)
  target_link_libraries(${name} PRIVATE baize_internal PkgConfig::CMOCKA m)
  target_compile_definitions(${name} PRIVATE BAIZE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE -O1) # Their time goes in the library, or in compiling.
  add_test(NAME ${name} COMMAND ${name})
  if(name MATCHES "^test_slow_")
    set_tests_properties(${name} PROPERTIES LABELS slow COST 100) # Start them first.
  endif()
endforeach()

# An OpenCL loader layer, which tests/cli/test_planted.py finds beside the unit tests.
add_library(flip_bit MODULE layers/flip_bit.c layers/layer_info.c)
target_include_directories(flip_bit PRIVATE ../host .. ${BAIZE_OPENCL_HEADERS})
target_compile_definitions(flip_bit PRIVATE CL_TARGET_OPENCL_VERSION=300)

# Another, for tests/cli/test_auto.py.
add_library(disguise MODULE layers/disguise.c layers/layer_info.c)
target_include_directories(disguise SYSTEM PRIVATE ${BAIZE_OPENCL_HEADERS})

# The command with a back end that counts work, for bench/work_groups.py.
if(TARGET baize_cli)
  add_executable(baize-work-groups bench/work_groups.c ../host/cli/sweep/ranks/single.c)
  target_include_directories(baize-work-groups PRIVATE ..)
  target_link_libraries(baize-work-groups PRIVATE baize_cli ${CMAKE_DL_LIBS})
  target_link_options(baize-work-groups PRIVATE LINKER:--wrap=cpu_backend_create)
  set_target_properties(baize-work-groups PROPERTIES ENABLE_EXPORTS ON)
endif()

# The viewer's choice of route needs no OpenGL.
target_sources(test_routes PRIVATE ../viewer/gl/routes.c)
target_include_directories(test_routes PRIVATE ../viewer)

# The sheet comes to lie on the ball, whose top is at 0.25 m, half its thickness above it.
add_executable(example_drape ../examples/drape.c)
target_link_libraries(example_drape PRIVATE baize::baize)
add_test(NAME example_drape COMMAND example_drape)
set_tests_properties(example_drape PROPERTIES
  PASS_REGULAR_EXPRESSION "2\\.0 s: the middle is at y = 0\\.25[12] m")

if(TARGET baize_view)
  # Its OpenGL functions are left undefined, for the viewer that loads it to supply.
  add_library(gl_sharing MODULE layers/gl_sharing.c layers/layer_info.c)
  target_include_directories(gl_sharing SYSTEM PRIVATE
    $<TARGET_PROPERTY:baize_glad,INTERFACE_INCLUDE_DIRECTORIES> ${BAIZE_OPENCL_HEADERS})
  target_link_libraries(gl_sharing PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(gl_sharing baize_glad)
endif()
