cmake_minimum_required(VERSION 3.22)
project(fsee LANGUAGES CXX)

option(FSEE_PYTHON "Build the Python extension" OFF)
option(FSEE_TESTS "Build the C++ tests (needs doctest)" OFF)
option(FSEE_BENCH "Build the microbenchmarks (needs Google Benchmark)" OFF)
set(FSEE_BINDING_BATCH 6 CACHE STRING "The files of bindings that a unity build compiles as one")
set(FSEE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "fsee's kernels use vector types that need GCC or Clang")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Fused multiply-adds would make results depend on the processor. Vectors never cross a library
# boundary, so the warning about their calling convention does not apply.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-psabi -Wno-missing-field-initializers)
# Neither changes a result. They let loops with square roots and comparisons run on vectors.
add_compile_options(-fno-math-errno -fno-trapping-math)
if(FSEE_SANITIZE)
  add_compile_options(-fsanitize=${FSEE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${FSEE_SANITIZE})
endif()

find_package(Threads REQUIRED)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/fsee/*.cpp)
add_library(fsee STATIC ${core_sources})
target_include_directories(fsee PUBLIC cpp)
target_link_libraries(fsee PUBLIC Threads::Threads)
# Most files are short, so parsing these is a good part of compiling them.
target_precompile_headers(fsee PRIVATE <algorithm> <array> <cmath> <functional> <map> <memory>
  <numeric> <optional> <set> <span> <stdexcept> <string> <vector>)

# With CMAKE_UNITY_BUILD, as under pip, a folder is compiled as one file, so that it instantiates
# each template once. So private names must differ within a folder, except among the kernels.
set_target_properties(fsee PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS core_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  if(NOT folder STREQUAL "bits")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endif()
endforeach()

if(FSEE_PYTHON)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 3 CONFIG REQUIRED)
  file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS OPT_SIZE ${binding_sources})
  target_link_libraries(_core PRIVATE fsee)
  # Each file would compile most of pybind11 again. One batch for all would leave a core idle.
  set_target_properties(_core PROPERTIES UNITY_BUILD_BATCH_SIZE ${FSEE_BINDING_BATCH})
  install(TARGETS _core LIBRARY DESTINATION fsee)
endif()
if(FSEE_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
if(FSEE_BENCH)
  add_subdirectory(bench/cpp)
endif()
