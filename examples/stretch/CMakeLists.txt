cmake_minimum_required(VERSION 3.22)
project(Stretch LANGUAGES C)

find_package(Hubble 1 REQUIRED)
hubble_add_plugin(stretch stretch.c)
