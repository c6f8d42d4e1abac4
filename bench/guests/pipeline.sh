#!/bin/sh
# Starts three short processes in each round.
for round in $(seq "$1"); do
  seq "$round" | sort -rn | head -n 1
done
