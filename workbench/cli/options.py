"""Options that several commands share."""

import argparse

from workbench.core.settings import ReadSettings


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what the file does not say")
    group.add_argument("--channel", help="a name, or a position from 1 among the signal columns")
    group.add_argument("--rate", type=float, metavar="HZ", help="samples per second")
    group.add_argument("--unit", help="g, m/s^2, mm/s, in/s, um, mil, V or mV")
    group.add_argument("--sensitivity", type=float, metavar="MV_PER_G", help="for a signal in volts")
    group.add_argument("--rpm", type=float, help="shaft speed")


def read_settings(args: argparse.Namespace) -> ReadSettings:
    return ReadSettings(args.channel, args.rate, args.unit, args.sensitivity, args.rpm)
