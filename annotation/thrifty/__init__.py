"""What the `thrifty` recipe needs from trees and the parser."""
