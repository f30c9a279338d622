cmake_minimum_required(VERSION 3.25)
project(sextet_bench LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(sextet REQUIRED)
add_executable(ours ours.cpp)
target_link_libraries(ours PRIVATE sextet::sextet)
