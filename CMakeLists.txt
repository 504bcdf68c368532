cmake_minimum_required(VERSION 3.18...3.30)
project(aurocs LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
option(AUROCS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS native/bindings/*.cpp)
# NOMINSIZE keeps -O3: nanobind would otherwise optimise the loops for size.
nanobind_add_module(_native NOMINSIZE native/module.cpp ${bindings})
target_link_libraries(_native PRIVATE Threads::Threads)

# A fused multiply-add rounds differently, and a seed must give one result on every processor.
if(NOT MSVC)
  target_compile_options(_native PRIVATE -ffp-contract=off)
endif()

if(AUROCS_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(_native PRIVATE ${sanitizers} -g -O1 -fno-omit-frame-pointer)
  target_link_options(_native PRIVATE ${sanitizers})
endif()

install(TARGETS _native LIBRARY DESTINATION aurocs/_kernel)
