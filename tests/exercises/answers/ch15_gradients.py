def read_backwards(book):
    """Each line fetches its grad from the later lines that used it."""
    grads = {len(book) - 1: 1}
    for line in range(len(book) - 2, -1, -1):
        uses = [(user, local) for user in grads for source, local in book[user] if source == line]
        grads[line] = sum(grads[user] * local for user, local in uses)
    return [grads[line] for line in range(len(book))]


class Logged:
    """Subtracts by adding a product, so it writes more lines than ours."""

    def __init__(self, book, value, edges=()):
        book.append(list(edges))
        self.book, self.value, self.line = book, value, len(book) - 1

    def __add__(self, other):
        return Logged(self.book, other.value + self.value, [(other.line, 1), (self.line, 1)])

    def __sub__(self, other):
        return self + other * Logged(self.book, -1)

    def __mul__(self, other):
        edges = [(other.line, self.value), (self.line, other.value)]
        return Logged(self.book, other.value * self.value, edges)


def he_weights(draws):
    return 2 * (0.5 - draws) * (6 / len(draws.T)) ** 0.5


def logged_relu(s):
    return s * Logged(s.book, s.value > 0)
