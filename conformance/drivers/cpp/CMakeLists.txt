cmake_minimum_required(VERSION 3.25)
project(sextet_driver LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(sextet REQUIRED)
add_executable(driver main.cpp dispatch.cpp peers.cpp)
set_target_properties(driver PROPERTIES UNITY_BUILD ON)
target_link_libraries(driver PRIVATE sextet::sextet)
# The work is done in the library, so optimising this glue would only slow the build.
target_compile_options(driver PRIVATE -O0)
