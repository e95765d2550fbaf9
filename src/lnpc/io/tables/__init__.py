"""Tables that follow no standard. A column is chosen by what it holds, and a doubt stops the reading."""
