cmake_minimum_required(VERSION 3.25)
project(quickstart LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(sextet REQUIRED)
add_executable(quickstart quickstart.cpp)
target_link_libraries(quickstart PRIVATE sextet::sextet)
