// Paths in the workspace. Its own folder is "".

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function join(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Reports whether a path is parent, or lies in it. */
export function within(path: string, parent: string): boolean {
  return `${path}/`.startsWith(`${parent}/`);
}

/** How a sentence names a folder. */
export function placeName(folder: string): string {
  return folder || "the workspace";
}
