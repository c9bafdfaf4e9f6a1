clc clear all
cell2mat ([])
