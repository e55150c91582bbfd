# A project of its own. It uses an installed baize, or with -DBAIZE_URL=... fetches and builds one.
cmake_minimum_required(VERSION 3.18)
project(drape LANGUAGES C)

if(BAIZE_URL)
  include(FetchContent)
  FetchContent_Declare(baize GIT_REPOSITORY ${BAIZE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(baize)
else()
  find_package(baize 0.1 REQUIRED)
endif()

add_executable(drape drape.c)
target_link_libraries(drape PRIVATE baize::baize)
