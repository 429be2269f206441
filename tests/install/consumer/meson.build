# Another project, in C++, with swingup under subprojects/.
project('consumer', 'cpp', default_options: ['warning_level=3'])

executable('consumer', 'consumer.cpp', dependencies: dependency('swingup'))
