cmake_minimum_required(VERSION 3.22)
project(Redshift LANGUAGES CXX CUDA)

find_package(Hubble 1 REQUIRED)
hubble_add_plugin(redshift redshift.cu)
