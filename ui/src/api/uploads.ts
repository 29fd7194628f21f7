import { api, read } from "./client";

export const UPLOADED = "file.uploaded";

export interface Upload {
  file: File;
  inputs: Record<string, string>;
}

const request = (slug: string, { file, inputs }: Upload) => ({
  params: { path: { slug }, query: { ...inputs, file_name: file.name } },
  body: "",
  bodySerializer: () => file,
  headers: { "Content-Type": file.type || "application/octet-stream" },
});

export const runUpload = (slug: string, upload: Upload) =>
  read(api.POST("/zaps/{slug}/upload", request(slug, upload)));

export const sampleUpload = (slug: string, upload: Upload) =>
  read(api.POST("/zaps/{slug}/sample/upload", request(slug, upload)));
