cmake_minimum_required(VERSION 3.25)
project(examples LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(sextet REQUIRED)
foreach(example quickstart features)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE sextet::sextet)
endforeach()
