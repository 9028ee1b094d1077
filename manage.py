#!/usr/bin/env python
from sayso_site.cli import main

if __name__ == "__main__":
    main()
