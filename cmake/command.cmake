# baize, and baize-mpi: the same command, except that a sweep finds its other ranks through MPI.

# What the subcommands and the viewer share.
file(GLOB_RECURSE common_sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  host/cli/common/*.c)
add_library(baize_cli_common STATIC ${common_sources})
target_include_directories(baize_cli_common PUBLIC host)
target_link_libraries(baize_cli_common
  PUBLIC baize_internal m PRIVATE needs::jansson needs::xxhash)

file(GLOB_RECURSE command_sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS host/cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "^host/cli/(common|sweep/ranks)/")
add_library(baize_cli OBJECT ${command_sources})
target_link_libraries(baize_cli
  PUBLIC baize_cli_common needs::jansson needs::yaml needs::xxhash)

add_executable(baize_command host/cli/sweep/ranks/single.c)
set_target_properties(baize_command PROPERTIES OUTPUT_NAME baize)
target_link_libraries(baize_command PRIVATE baize_cli)

if(BAIZE_MPI STREQUAL "AUTO")
  pkg_check_modules(OMPI QUIET IMPORTED_TARGET ompi-c)
elseif(BAIZE_MPI)
  pkg_check_modules(OMPI REQUIRED IMPORTED_TARGET ompi-c)
endif()
if(TARGET PkgConfig::OMPI)
  add_executable(baize_mpi host/cli/sweep/ranks/mpi.c)
  set_target_properties(baize_mpi PROPERTIES OUTPUT_NAME baize-mpi)
  target_link_libraries(baize_mpi PRIVATE baize_cli PkgConfig::OMPI)
  add_dependencies(baize_command baize_mpi)
endif()
