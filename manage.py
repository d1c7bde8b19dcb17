#!/usr/bin/env python
from bnsite.cli import main

if __name__ == "__main__":
    main()
