#pragma once

#include <GL/glew.h>
// GLEW must come before any other OpenGL header.
#include <GL/freeglut.h>
