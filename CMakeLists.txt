cmake_minimum_required(VERSION 3.15)
project(weft C CXX ASM)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
option(WEFT_SANITIZE "Build with UBSan, and the addon with ASan too" OFF)
set(WEFT_OUTPUT ${CMAKE_SOURCE_DIR}/dist CACHE PATH "Where the binaries go")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${WEFT_OUTPUT})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${WEFT_OUTPUT})
include_directories(native build/generated)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Werror)

# Code inside a guest has no libc or thread-local storage of its own, and leaves the guest's vector registers alone.
set(IN_GUEST -O2 -mgeneral-regs-only -mno-red-zone -fno-stack-protector -fcf-protection=none -U_FORTIFY_SOURCE)

file(GLOB_RECURSE SHIM_SOURCES CONFIGURE_DEPENDS native/shim/*.c native/shim/*.S)
file(STRINGS build/generated/wire.h SHIM_BASE REGEX "define SHIM_BASE")
string(REGEX MATCH "[0-9]+" SHIM_BASE "${SHIM_BASE}")
math(EXPR SHIM_BASE ${SHIM_BASE} OUTPUT_FORMAT HEXADECIMAL)
add_executable(weft-shim ${SHIM_SOURCES})
target_compile_options(weft-shim PRIVATE ${IN_GUEST} -ffreestanding -fPIE -fvisibility=hidden -fno-strict-aliasing)
target_link_options(weft-shim PRIVATE -nostdlib -static -no-pie -Wl,-Ttext-segment=${SHIM_BASE},-z,noexecstack)

add_library(weft-door MODULE native/door/door.c)
set_target_properties(weft-door PROPERTIES PREFIX "")
target_compile_options(weft-door PRIVATE ${IN_GUEST} -fno-builtin)
target_link_options(weft-door PRIVATE -nostartfiles -s -Wl,-z,now,--build-id=none)

add_library(addon MODULE native/addon/addon.cc)
set_target_properties(addon PROPERTIES PREFIX "" SUFFIX ".node")
target_include_directories(addon SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(addon PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)

if(WEFT_SANITIZE)
  # A guest has no room for the sanitizer's library, so undefined behaviour there is an illegal instruction.
  foreach(target weft-shim weft-door)
    target_compile_options(${target} PRIVATE -g -fsanitize=undefined -fsanitize-undefined-trap-on-error)
  endforeach()
  target_compile_options(addon PRIVATE -g -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(addon PRIVATE -fsanitize=address,undefined)
endif()
