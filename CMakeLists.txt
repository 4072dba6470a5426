# Gives CMake projects the headers, by FetchContent or add_subdirectory. The renderer is built with make.
cmake_minimum_required(VERSION 3.14...3.25)
project(evenray LANGUAGES NONE)

add_library(evenray_headers INTERFACE)
add_library(evenray::headers ALIAS evenray_headers)
target_include_directories(evenray_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
# The trig and warp headers call fmaf and sqrtf.
target_link_libraries(evenray_headers INTERFACE $<$<BOOL:${UNIX}>:m>)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  message(WARNING "This file only offers the headers to other projects. To build the renderer, run ./start or make.")
endif()
