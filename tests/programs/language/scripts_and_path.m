count = 0;
run lessons/first-lesson.m
source ("lessons/first-lesson.m"); count
exist ("from_lessons")
addpath ("lessons"); from_lessons ()
rmpath ("lessons"); exist ("from_lessons")
